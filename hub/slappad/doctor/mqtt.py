"""The MQTT broker. Play goes on without it."""

from collections.abc import Iterator
from contextlib import closing, suppress

from slappad.config import Settings
from slappad.doctor.finding import Finding, State
from slappad.errors import UserError
from slappad.mqtt.connection import BrokerError, BrokerFault, Packet, Session, Topics, broker_name


def broker(settings: Settings) -> Iterator[Finding]:
    topics = Topics(settings.mqtt)
    try:
        _send_to_self(settings, topics)
    except BrokerError as error:
        raise UserError(error.explain(settings.mqtt)) from None
    how = "over TLS" if settings.mqtt.encrypted else "unencrypted"
    yield Finding(State.OK, f"{broker_name(settings.mqtt)} passes on messages, {how}. This table is {topics.table}.")


def _send_to_self(settings: Settings, topics: Topics) -> None:
    heard = set()
    with closing(Session(settings.mqtt, topics, lambda packet: heard.add(packet.topic))) as session:
        # With no will, so that a kiosk which is running stays online.
        session.open(will=False)
        session.publish(Packet(topics.to(topics.run), b"{}"))
        if not session.wait_for(lambda: topics.to(topics.run) in heard):
            raise BrokerError(BrokerFault.FORBIDDEN)
        session.say_goodbye()
        with suppress(BrokerError):
            session.turn()
