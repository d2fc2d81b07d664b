import re
import signal
import socket
import ssl
import subprocess
import threading
from contextlib import closing

import pytest

from slappad import config
from slappad.doctor.extras import broker as check_broker
from slappad.doctor.finding import State
from slappad.errors import UserError
from slappad.mqtt import connection as mqtt_connection
from slappad.mqtt.connection import MOST_WAITING, MOST_WAITING_BYTES, Packet, QueueLimit, Session
from tests import needs
from tests.mqtt.broker import Broker, Listener, Table, until
from tests.scores.test_scores import game

PASSWORD = "s3cret pâté"
LOGIN = "username = 'me'", f"password = '{PASSWORD}'"


def doctor(section):
    try:
        (finding,) = check_broker(config.parse(section))
    except UserError as error:
        return State.BROKEN, str(error)
    return finding.state, finding.text


@pytest.fixture
def guarded(keep, tmp_path):
    """A broker that wants TLS and a password, and the line that trusts it."""
    key, certificate, accounts = (tmp_path / name for name in ("key.pem", "certificate.pem", "accounts"))
    request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=pi"
    files = "-addext", "subjectAltName=IP:127.0.0.1", "-keyout", key, "-out", certificate
    subprocess.run([needs.program("openssl"), *request.split(), *files], check=True, capture_output=True)
    subprocess.run([needs.program("mosquitto_passwd"), "-c", "-b", accounts, "me", PASSWORD], check=True)
    broker = keep(Broker(tmp_path, f"certfile {certificate}", f"keyfile {key}", f"password_file {accounts}"))
    return broker, f"ca_file = '{certificate}'"


def test_tables_share_over_tls_with_a_password(keep, tmp_path, guarded):
    broker, trust = guarded
    a = keep(Table(broker.section(trust, *LOGIN), tmp_path / "a"))
    for number in range(10):
        a.play(game(number, reactions=(123.456789,) * 1000))
    b = keep(Table(broker.section(trust, *LOGIN), tmp_path / "b"))
    until(lambda: b.wins() == ({"Red": 10},) * 2)
    state, text = doctor(broker.section(trust, *LOGIN))
    assert (state, "over TLS" in text) == (State.OK, True)


def test_the_doctor_names_each_fault_and_never_the_password(keep, guarded):
    broker, trust = guarded
    (deaf := keep(socket.socket())).bind(("127.0.0.1", 0))
    for section, hint in [
        (broker.section(trust, "username = 'you'", LOGIN[1]), "refuses the login"),
        (broker.section(trust, LOGIN[0]), "mqtt.password, which is not set"),
        (broker.section("tls = true", *LOGIN), "not trusted (self-signed certificate)"),
        (broker.section(trust, *LOGIN).replace("127.0.0.1", "localhost"), "not trusted (Hostname mismatch"),
        (broker.section("ca_file = 'no such file'", *LOGIN), "mqtt.ca_file cannot be read"),
        (broker.section(*LOGIN), "mqtt.tls"),
        (broker.section(*LOGIN).replace(str(broker.port), str(deaf.getsockname()[1])), "Connection refused"),
    ]:
        state, text = doctor(section)
        assert (state, hint in text, PASSWORD in text) == (State.BROKEN, True, False), text


MOSQUITTOS_RECIPE = """
openssl req -new -x509 -days 9 -extensions v3_ca -keyout ca.key -out ca.crt $KEY -subj /CN=Home
openssl req -new -keyout server.key -out server.csr $KEY -subj /CN=localhost
openssl x509 -req -in server.csr -CA ca.crt -CAkey ca.key -CAcreateserial -out server.crt -days 9
"""


def test_a_ca_that_python_3_13_refuses_is_mended_by_the_command_in_the_message(keep, tmp_path, monkeypatch):
    def as_in_3_13(make=ssl.create_default_context, **options):
        (context := make(**options)).verify_flags |= ssl.VERIFY_X509_STRICT
        return context

    def run(script):
        subprocess.run(["sh", "-ec", script], cwd=tmp_path, check=True, capture_output=True)

    def doctor_with(ca):
        return doctor(broker.section(f"ca_file = '{tmp_path / ca}'").replace("127.0.0.1", "localhost"))

    needs.program("openssl")
    monkeypatch.setattr(ssl, "create_default_context", as_in_3_13)
    run(MOSQUITTOS_RECIPE.replace("$KEY", "-newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes"))
    files = (f"cafile {tmp_path}/ca.crt", f"certfile {tmp_path}/server.crt", f"keyfile {tmp_path}/server.key")
    broker = keep(Broker(tmp_path, "allow_anonymous true", *files))
    state, text = doctor_with("ca.crt")
    assert (state, "no key usage" in text) == (State.BROKEN, True)
    run(re.search("`(.*)`", text)[1])
    assert doctor_with("new-ca.crt")[0] is State.OK


def test_the_doctor_finds_an_account_that_may_not_write(keep, tmp_path, monkeypatch):
    monkeypatch.setattr(mqtt_connection, "ANSWER_S", 1)
    (rules := tmp_path / "acl").write_text("topic read slappad/#\n")
    broker = keep(Broker(tmp_path, "allow_anonymous true", f"acl_file {rules}"))
    assert "read and write slappad/#" in doctor(broker.section())[1]


def test_a_server_that_is_no_broker_is_told_apart():
    with socket.create_server(("127.0.0.1", 0)) as server:

        def answer():
            with closing(server.accept()[0]) as client:
                client.sendall(b"HTTP/1.1 400 Bad Request\r\n\r\n" * 9)

        threading.Thread(target=answer, daemon=True).start()
        assert "does not answer in MQTT" in doctor(f"mqtt.broker = '127.0.0.1:{server.getsockname()[1]}'")[1]


def test_a_refused_login_is_logged_once_however_often_it_is_tried(keep, tmp_path, guarded, caplog, monkeypatch):
    tries, real_open = [], Session.open
    monkeypatch.setattr(mqtt_connection, "FIRST_RETRY_S", 0.01)
    monkeypatch.setattr(Session, "open", lambda self, will: tries.append(1) or real_open(self, will))
    broker, trust = guarded
    table = keep(Table(broker.section(trust, "username = 'you'", LOGIN[1]), tmp_path / "a"))
    table.play(game(1))
    until(lambda: len(tries) > 3)
    assert [("refuses the login" in text, PASSWORD in text) for text in caplog.messages] == [(True, False)]


def test_the_status_is_retained_and_outlives_a_late_will_and_the_doctor(keep, broker, listener, table):
    a, status = table("a"), "slappad/pi/status"
    until(lambda: listener.heard(status) == ["online"])
    assert doctor(broker.section("table = 'pi'"))[0] is State.OK
    listener.publish(status, "offline", retain=True)
    until(lambda: listener.heard(status) == ["online", "offline", "online"])
    a.close()
    until(lambda: listener.heard(status)[3:] == ["offline"])
    late = keep(Listener(broker))
    assert until(lambda: late.heard(status)) == ["offline"]


def test_a_frozen_broker_holds_up_nothing_and_what_waits_for_it_is_limited(broker, table, caplog):
    a = table("a")
    until(lambda: a.connection.online)
    broker.process.send_signal(signal.SIGSTOP)
    for _ in range(500):
        a.connection.publish("slappad/pi/event", "x" * 100_000)
    a.play(game(1))
    a.close()
    assert a.wins() == ({"Red": 1},) * 2
    assert "the broker is not keeping up" in caplog.text


@pytest.mark.parametrize(("size", "most"), [(1, MOST_WAITING), (MOST_WAITING_BYTES // 4, 4)])
def test_a_queue_holds_only_so_much(size, most):
    limit, packet = QueueLimit(), Packet("", bytes(size))
    assert sum(limit.allows(packet, is_empty=not sent) for sent in range(2 * most)) == most
    assert limit.allows(packet, is_empty=True)
