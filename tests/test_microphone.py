"""The real PortAudio and pocketsphinx, on an ALSA device whose sound comes from a FIFO that the test fills."""

import fcntl
import os
import subprocess
import sys
from contextlib import ExitStack, closing
from ctypes.util import find_library
from queue import SimpleQueue

import numpy as np
import pytest

from slappad import microphone
from slappad.microphone import BLOCKS_A_SECOND, RATE, Microphone
from tests import needs
from tests.bench.microphone import CALL, CHILD_CENTS, heard_at, recorded, speak

PATIENCE_S = 60
SHOUT = "a shout"
#: PortAudio 19.6 aborts unless, as on any real machine, some device in ALSA's list is of no use.
NO_CARDS = "pcm.useless { type plug slave.pcm nothing }"


@pytest.fixture(autouse=True)
def speech():
    needs.program("espeak-ng")
    needs.program("sox")


def take(*parts, rate=RATE):
    """Numbers are seconds of quiet."""
    return recorded(np.concatenate([np.zeros(round(part * rate)) if np.isscalar(part) else part for part in parts]))


@pytest.mark.parametrize("voice", ["en-us", "en-gb", "en-us+f3"])
def test_each_call_is_reported_once_and_in_time_for_the_thief(voice):
    call = speak(CALL, voice)
    starts = [1, 1 + len(call) / RATE + 2]
    reports = heard_at(take(1, call, 2, call, 2))
    assert len(reports) == 2
    assert all(0 < report - start < 1.4 for start, report in zip(starts, reports, strict=True))


def test_a_child_pitched_call_is_heard():
    assert len(heard_at(take(1, speak(CALL, cents=CHILD_CENTS), 1))) == 1


def test_quiet_and_other_words_are_no_call():
    assert heard_at(take(2, speak("Whose turn is it now? How many have you got left?"), 1) + bytes(RATE * 4)) == []


def test_a_call_is_heard_across_the_start_of_a_new_utterance(monkeypatch):
    monkeypatch.setattr(microphone, "_LONGEST_UTTERANCE", 4 * BLOCKS_A_SECOND)
    assert len(heard_at(take(3.7, speak(CALL), 6))) == 1


class Room:
    """Stands in for the machine's sound cards, so that no test opens a real one."""

    def __init__(self, folder, stack):
        self.events = SimpleQueue()
        self.cards = folder / "alsa.conf"
        self.cards.write_text(NO_CARDS)
        self._fifo = folder / "sound"
        os.mkfifo(self._fifo)
        # Open at both ends, so that a reader waits for more sound and never meets the end of a file.
        self._sound = stack.enter_context(self._fifo.open("r+b", buffering=0))
        fcntl.fcntl(self._sound, fcntl.F_SETPIPE_SZ, 1 << 20)
        self._stack = stack

    def plug_in(self, name="default"):
        device = f'type file slave.pcm {{ type null }} file "/dev/null" infile "{self._fifo}" format raw'
        draft = self.cards.with_suffix(".new")
        draft.write_text(f"pcm.{name} {{ {device} }} {NO_CARDS}")
        draft.replace(self.cards)

    def play(self, sound):
        self._sound.write(sound)

    def listen(self, device=None, **options):
        mic = Microphone(device, lambda: self.events.put(SHOUT), self.events.put, **options)
        self._stack.enter_context(closing(mic)).open()
        return mic

    def next(self):
        return self.events.get(timeout=PATIENCE_S)


@pytest.fixture
def room(tmp_path, monkeypatch):
    if sys.platform != "linux" or not find_library("portaudio"):
        needs.missing("PortAudio on ALSA")
    with ExitStack() as stack:
        room = Room(tmp_path, stack)
        monkeypatch.setenv("ALSA_CONFIG_PATH", str(room.cards))
        yield room


@pytest.mark.parametrize(("card", "setting"), [("default", None), ("party_usb_mic", "USB")])
def test_a_shout_into_the_device_reaches_the_hub(room, card, setting):
    room.plug_in(card)
    room.play(take(1, speak(CALL), 2))
    mic = room.listen(setting, stall_s=PATIENCE_S)
    assert [room.next(), room.next()] == [None, SHOUT]
    mic.close()
    assert mic._child.poll() is not None
    assert room.events.empty()


def test_a_missing_device_is_reported_once_and_found_when_it_is_plugged_in(room, caplog):
    room.listen("usb", retry_s=0.01, stall_s=PATIENCE_S)
    assert room.next() == "No microphone"
    room.play(take(1, speak(CALL), 2))
    room.plug_in("usb")
    assert [room.next(), room.next()] == [None, SHOUT]
    (warning,) = caplog.messages
    assert all(words in warning for words in ("'usb'", "honour", "sound.microphone"))


def test_a_device_that_stops_giving_sound_is_reported_and_opened_again(room):
    room.plug_in()
    room.play(take(1))
    room.listen(retry_s=0.01, stall_s=0.5)
    assert [room.next(), room.next()] == [None, "Microphone lost"]
    room.play(take(2))
    assert room.next() is None


def test_a_listener_that_dies_is_reported(room):
    room.plug_in()
    room.play(take(1))
    mic = room.listen(stall_s=PATIENCE_S)
    assert room.next() is None
    mic._child.kill()
    assert room.next() == "Microphone lost"


@pytest.mark.parametrize(
    ("module", "error", "notice", "remedy"),
    [
        ("pocketsphinx", "ModuleNotFoundError", "Mic: not installed", ".[mic]"),
        ("sounddevice", "ModuleNotFoundError", "Mic: not installed", ".[mic]"),
        ("sounddevice", "OSError", "Mic: no PortAudio", "libportaudio2"),
    ],
)
def test_missing_software_is_reported_with_its_remedy(
    room, tmp_path, monkeypatch, caplog, module, error, notice, remedy
):
    (tmp_path / f"{module}.py").write_text(f"raise {error}('not here')")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    room.listen()
    assert room.next() == notice
    assert remedy in caplog.text


@pytest.mark.parametrize(
    ("alsa", "cause"), [("pcm.!default { type broken", "Error initializing PortAudio"), (None, "crashed: Aborted")]
)
def test_portaudio_that_cannot_start_is_named_and_tried_again(room, tmp_path, monkeypatch, caplog, alsa, cause):
    aborting = tmp_path / "sounddevice.py"
    if alsa:
        room.cards.write_text(alsa)
    else:
        aborting.write_text("import os; os.abort()")
        monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
    room.listen(retry_s=0.01, stall_s=PATIENCE_S)
    assert room.next() == "Mic: PortAudio failed"
    assert cause in caplog.text
    assert "Plug" not in caplog.text
    room.play(take(1))
    room.plug_in()
    aborting.unlink(missing_ok=True)
    assert room.next() is None


def test_a_missing_speech_model_is_not_blamed_on_the_microphone(room, tmp_path, monkeypatch):
    room.plug_in()
    monkeypatch.setenv("POCKETSPHINX_PATH", str(tmp_path))
    room.listen()
    assert room.next() == "Mic: no speech model"


def test_the_listener_ends_when_the_hub_is_gone(room):
    room.plug_in()
    room.play(take(3))
    with subprocess.Popen([sys.executable, "-m", "slappad.microphone"], stdout=subprocess.PIPE) as listener:
        listener.stdout.close()
        try:
            assert listener.wait(PATIENCE_S) == 0
        finally:
            listener.kill()


def test_a_microphone_with_only_its_own_rate_is_understood():
    class Devices:
        PortAudioError = RuntimeError

        def RawInputStream(self, samplerate=48_000, **options):
            if samplerate != 48_000:
                raise self.PortAudioError("Invalid sample rate")
            return samplerate

    rate = microphone._input_stream(Devices(), None)
    assert len(heard_at(take(1, speak(CALL, rate=rate), 1, rate=rate), rate)) == 1
