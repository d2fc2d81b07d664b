"""Stays connected to the broker on a thread of its own. Nobody ever waits for it. Only this module uses paho."""

import logging
import re
import socket
import ssl
from collections import deque
from collections.abc import Callable
from contextlib import closing, suppress
from enum import Enum
from pathlib import Path
from secrets import token_hex
from time import monotonic
from typing import Any, NamedTuple

from slappad.config.mqtt import MqttSettings
from slappad.errors import printable
from slappad.ratelimit import RateLimit
from slappad.supervisor import OnFailure, Part, PartThread

ONLINE, OFFLINE = "online", "offline"
MOST_WAITING = 1000
MOST_WAITING_BYTES = 4 * 1024 * 1024
#: The broker withholds anything larger, which paho would otherwise read whole, up to 256 MB.
LARGEST_PACKET = 1024 * 1024
MOST_LOGGED = 10
LOG_PERIOD_S = 600
ANSWER_S = 5
FIRST_RETRY_S, LAST_RETRY_S = 0.5, 15.0
_KEEP_ALIVE_S = 20
#: Enough for a broker that is well to take the last messages.
_GOODBYE_S = 0.2
_BAD_LOGIN = (134, 135)
#: OpenSSL's X509_V_ERR_CA_CERT_MISSING_KEY_USAGE.
_NO_KEY_USAGE = 92
_PART = Part("The connection to the broker", OnFailure.RESTART)

log = logging.getLogger("slappad")


class BrokerFault(Enum):
    NO_LIBRARY = '[mqtt] needs paho-mqtt 2. In the clone of slappad, run `pip install ".[mqtt]"`.'
    CA_FILE = "mqtt.ca_file cannot be read as PEM certificates ({cause}). Check its path."
    UNREACHABLE = "{broker} cannot be reached ({cause}). Check mqtt.broker, mqtt.tls and the network."
    CERTIFICATE = (
        "{broker} has a certificate that is not trusted ({cause}). "
        "Check mqtt.ca_file, the name in mqtt.broker and the date."
    )
    CA_WITHOUT_KEY_USAGE = (
        "{broker} has a certificate whose CA states no key usage, which Python demands from 3.13 on and Mosquitto's "
        "recipe leaves out. Where ca.crt and ca.key are, run `echo keyUsage=critical,keyCertSign | openssl x509 "
        "-in ca.crt -signkey ca.key -days 3650 -extfile /dev/stdin -out new-ca.crt`, and set mqtt.ca_file to a copy "
        "of new-ca.crt. The broker needs no change."
    )
    SILENT = "{broker} does not answer in MQTT 5. Check the port in mqtt.broker, and mqtt.tls."
    LOGIN = "{broker} refuses the login. Check mqtt.username and mqtt.password{unset}."
    REFUSED = "{broker} refuses to connect ({cause}). Check its log, and that it speaks MQTT 5."
    FORBIDDEN = "{broker} does not pass on slappad's topics. Let mqtt.username read and write slappad/#."
    LOST = "{broker} has gone away. Check it and the network."


class BrokerError(Exception):
    def __init__(self, fault: BrokerFault, cause: object = "") -> None:
        super().__init__(str(getattr(cause, "verify_message", None) or getattr(cause, "strerror", None) or cause))
        self.fault = fault

    def explain(self, settings: MqttSettings) -> str:
        unset = "" if settings.password else ", which is not set"
        return self.fault.value.format(broker=broker_name(settings), cause=str(self).rstrip("."), unset=unset)


def broker_name(settings: MqttSettings) -> str:
    return "the broker at {}, port {},".format(*settings.address)


class Topics:
    """A table writes only below its own name."""

    def __init__(self, settings: MqttSettings) -> None:
        self.table = settings.table or re.sub(r"[^\w-]", "-", socket.gethostname().partition(".")[0]) or "table"
        #: Names this run. The table's name will not do: every new Pi is "raspberrypi".
        self.run = token_hex(6)
        self.status, self.event, self.result, self.colour, self.to_all = (
            f"slappad/{self.table}/{last}" for last in ("status", "event", "result", "col", "scores")
        )
        self.heard = ("slappad/+/scores", f"slappad/+/scores/{self.run}", self.status)

    def to(self, run: str) -> str:
        return f"{self.to_all}/{run}"


class Packet(NamedTuple):
    topic: str
    payload: bytes
    retained: bool = False


class QueueLimit:
    """Counts what has joined a queue since it was last empty."""

    def __init__(self) -> None:
        self._bytes = 0

    def allows(self, packet: Packet, is_empty: bool) -> bool:
        size = max(len(packet.topic) + len(packet.payload), MOST_WAITING_BYTES // MOST_WAITING)
        self._bytes = size if is_empty else self._bytes + size
        return self._bytes <= MOST_WAITING_BYTES


class Session:
    """From login to loss. One thread opens and turns it, and gets any `BrokerError`. Any thread may publish."""

    def __init__(self, settings: MqttSettings, topics: Topics, on_packet: Callable[[Packet], None]) -> None:
        try:
            from paho.mqtt.client import Client
            from paho.mqtt.enums import CallbackAPIVersion, MQTTProtocolVersion
        except ImportError:
            raise BrokerError(BrokerFault.NO_LIBRARY) from None
        self._settings = settings
        self._topics = topics
        self._limit = QueueLimit()
        #: The broker's answers to the login, and then to the subscriptions.
        self._answers: list[Any] = []
        answers = self._answers
        self._client = client = Client(
            CallbackAPIVersion.VERSION2, f"slappad{topics.run}", protocol=MQTTProtocolVersion.MQTTv5
        )
        client.on_connect = lambda _client, _data, _flags, reason, _properties: answers.append(reason)
        client.on_subscribe = lambda _client, _data, _id, reasons, _properties: answers.extend(reasons)
        client.on_message = lambda _client, _data, each: on_packet(Packet(each.topic, bytes(each.payload), each.retain))
        # With this set, paho leaves the writing to the thread in its loop.
        client.on_socket_register_write = lambda *_: None

    def open(self, will: bool) -> None:
        """Logs in and subscribes. With `will`, the broker marks the table offline if the connection dies."""
        if will:
            self._client.will_set(self._topics.status, OFFLINE, qos=1, retain=True)
        self._connect()
        if not self.wait_for(lambda: bool(self._answers)):
            raise BrokerError(BrokerFault.SILENT)
        if (login := self._answers.pop()).is_failure:
            raise BrokerError(BrokerFault.LOGIN if login.value in _BAD_LOGIN else BrokerFault.REFUSED, login)
        self._client.subscribe([(topic, 0) for topic in self._topics.heard])
        if not self.wait_for(lambda: bool(self._answers)):
            raise BrokerError(BrokerFault.SILENT)
        if any(answer.is_failure for answer in self._answers):
            raise BrokerError(BrokerFault.FORBIDDEN)

    def publish(self, packet: Packet) -> bool:
        """False if too much is waiting already: paho's own queue has no limit."""
        if fits := self._limit.allows(packet, is_empty=not self._client.want_write()):
            # At most once: a light that flashes late is worse than none, and the scores mend their own gaps.
            self._client.publish(packet.topic, packet.payload, retain=packet.retained)
        return fits

    def turn(self) -> None:
        """Sleeps for up to a second, until there is something to read or to write."""
        try:
            failed = self._client.loop()
        except Exception as error:
            # paho raises errors of many kinds at bytes that are not MQTT.
            raise BrokerError(BrokerFault.LOST) from error
        if failed:
            raise BrokerError(BrokerFault.LOST)

    def wait_for(self, condition: Callable[[], bool]) -> bool:
        deadline = monotonic() + ANSWER_S
        with suppress(BrokerError):
            while not condition() and monotonic() < deadline:
                self.turn()
        return condition()

    def say_goodbye(self) -> None:
        """Any thread may call it. The broker publishes the will, if there is one, and `turn` raises."""
        from paho.mqtt.packettypes import PacketTypes
        from paho.mqtt.reasoncodes import ReasonCode

        self._client.disconnect(ReasonCode(PacketTypes.DISCONNECT, "Disconnect with will message"))

    def close(self) -> None:
        if wire := self._client.socket():
            wire.close()

    def _connect(self) -> None:
        from paho.mqtt.packettypes import PacketTypes
        from paho.mqtt.properties import Properties

        settings, client = self._settings, self._client
        if settings.username:
            password = settings.password.get_secret_value() if settings.password else None
            client.username_pw_set(settings.username, password)
        if settings.encrypted:
            try:
                authority = Path(settings.ca_file).expanduser() if settings.ca_file else None
                client.tls_set_context(ssl.create_default_context(cafile=authority))
            except (OSError, RuntimeError) as error:
                raise BrokerError(BrokerFault.CA_FILE, error) from None
        limits = Properties(PacketTypes.CONNECT)  # type: ignore[no-untyped-call]
        limits.MaximumPacketSize = LARGEST_PACKET
        try:
            client.connect(*settings.address, keepalive=_KEEP_ALIVE_S, clean_start=True, properties=limits)
            if isinstance(wire := client.socket(), socket.socket):
                wire.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        except ssl.SSLCertVerificationError as error:
            if error.verify_code == _NO_KEY_USAGE:
                raise BrokerError(BrokerFault.CA_WITHOUT_KEY_USAGE) from None
            raise BrokerError(BrokerFault.CERTIFICATE, error) from None
        except OSError as error:
            raise BrokerError(BrokerFault.UNREACHABLE, error) from None


class Connection:
    def __init__(self, settings: MqttSettings, on_news: Callable[[], None]) -> None:
        """`on_news` is called from the connection's thread after each login, and when the inbox has more."""
        self.topics = Topics(settings)
        #: What other tables have sent about the scores.
        self.inbox: deque[Packet] = deque()
        self.logins = 0
        self._settings = settings
        self._on_news = on_news
        self._inbox_limit = QueueLimit()
        self._log_limit = RateLimit(MOST_LOGGED, LOG_PERIOD_S)
        self._session: Session | None = None
        self._thread = PartThread(_PART, self._stay_connected)

    @property
    def online(self) -> bool:
        return self._session is not None

    def open(self) -> None:
        self._thread.start()

    def publish(self, topic: str, payload: str, retain: bool = False) -> None:
        """Returns at once. With no broker, or one that is too far behind, nothing is sent."""
        if (session := self._session) and not session.publish(Packet(topic, payload.encode(), retain)):
            self.warn(f"a message to {topic} is dropped: the broker is not keeping up.")

    def close(self) -> None:
        self._thread.closing.set()
        if session := self._session:
            session.say_goodbye()
            self._thread.close(_GOODBYE_S)

    def warn(self, text: str) -> None:
        if self._log_limit.allows():
            last = f" No more is logged for up to {LOG_PERIOD_S // 60} minutes." * self._log_limit.is_used_up()
            log.warning("MQTT: %s%s", printable(text), last)

    def _stay_connected(self) -> None:
        wait_s, told, is_closing = 0.0, set[BrokerFault](), self._thread.closing
        while not is_closing.wait(wait_s):
            began = monotonic()
            try:
                with closing(Session(self._settings, self.topics, self._receive)) as session:
                    session.open(will=True)
                    if told:
                        self.warn("connected again.")
                        told.clear()
                    self._serve(session)
            except BrokerError as error:
                if error.fault is BrokerFault.NO_LIBRARY:
                    log.warning("%s Play goes on without it.", error.explain(self._settings))
                    return
                if error.fault not in told and not is_closing.is_set():
                    told.add(error.fault)
                    self.warn(f"{error.explain(self._settings)} Play goes on, and it is tried again.")
                if error.fault is BrokerFault.LOST and monotonic() - began > LAST_RETRY_S:
                    wait_s = 0
            wait_s = min(max(2 * wait_s, FIRST_RETRY_S), LAST_RETRY_S)

    def _serve(self, session: Session) -> None:
        self._session = session
        try:
            self.publish(self.topics.status, ONLINE, retain=True)
            self.logins += 1
            self._on_news()
            if self._thread.closing.is_set():
                session.say_goodbye()
            while True:
                session.turn()
        finally:
            self._session = None

    def _receive(self, packet: Packet) -> None:
        if packet.topic == self.topics.status:
            # The will of a connection that died before this one was made can come after it.
            if packet.payload == OFFLINE.encode():
                self.publish(self.topics.status, ONLINE, retain=True)
        elif self._inbox_limit.allows(packet, is_empty=not self.inbox):
            self.inbox.append(packet)
            self._on_news()
        else:
            self.warn(f"a message on {packet.topic[:80]} is dropped: too many are waiting.")
