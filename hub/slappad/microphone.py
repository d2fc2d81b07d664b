"""Listens for "Stop Thief!".

pocketsphinx holds the GIL while it decodes, and PortAudio can hang on an unplugged device and sees new ones only as it
starts. So both run in a child process, `python -m slappad.microphone [DEVICE]`, which prints a line for each event.
"""

import logging
import os
import select
import signal
import subprocess
import sys
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import suppress
from enum import StrEnum
from threading import Lock
from typing import Any

from slappad.supervisor import OnFailure, Part, PartThread

#: The screens hear of its failure as of a microphone that is lost.
MICROPHONE = Part("Listening for shouts", OnFailure.RESTART)
RATE = 16_000
BLOCKS_A_SECOND = 20
RETRY_S = 10.0
#: How long the child may say nothing once it is listening, and before that.
STALL_S = 3.0
_START_S = 60.0

#: `_NEXT` names the fault that it would be if the child now died or hung without a word.
_ALIVE, _SHOUT, _NEXT = "alive", "shout", "next"


class MicFault(StrEnum):
    """Each value opens what the screens say. The child process gives its name."""

    NO_EXTRA = "Mic: not installed"
    NO_PORTAUDIO = "Mic: no PortAudio"
    NO_START = "Mic: PortAudio failed"
    NO_MODEL = "Mic: no speech model"
    NO_DEVICE = "No microphone"
    LOST = "Microphone lost"

    @property
    def notice(self) -> str:
        """With what it means for the players."""
        return f"{self}. Just shout"


_LASTING = (MicFault.NO_EXTRA, MicFault.NO_PORTAUDIO, MicFault.NO_MODEL)
_REMEDIES = {
    MicFault.NO_EXTRA: 'In the slappad folder, run: pip install ".[mic]"',
    MicFault.NO_PORTAUDIO: "Run: sudo apt install libportaudio2",
    MicFault.NO_START: (
        "Check the sound system: `arecord -l`, ~/.asoundrc, /etc/asound.conf, and PulseAudio or PipeWire if it is used"
    ),
    MicFault.NO_MODEL: "Run: pip install --force-reinstall pocketsphinx",
    MicFault.NO_DEVICE: "Plug one in, and set sound.microphone to a name from: python -m sounddevice",
    MicFault.LOST: "Plug it in again",
}

_PHRASE = "stop thief"
_SOUNDS = {"stop": "S T AA P", "thief": "TH IY F"}
#: Eager, because a false call only puts a slap on the player's honour, while a missed one denies them the pile.
_THRESHOLD = 1e-40
#: The model knows adults' voices. Passing sound off as a little slower and deeper brings children's within reach.
_SPEED = 0.95
_LONGEST_UTTERANCE = 60 * BLOCKS_A_SECOND

log = logging.getLogger("slappad")


class Microphone:
    """The callbacks come from a thread of its own. A device that is missing or lost is looked for again."""

    def __init__(
        self,
        device: str | None,
        on_shout: Callable[[], None],
        on_fault: Callable[[MicFault | None], None],
        *,
        retry_s: float = RETRY_S,
        stall_s: float = STALL_S,
    ) -> None:
        self._command = [sys.executable, "-P", "-m", __name__, *([device] if device else [])]
        self._on_shout = on_shout
        self._on_fault = on_fault
        self._retry_s = retry_s
        self._stall_s = stall_s
        self._fault: MicFault | None = None
        self._listening = False
        self._child: subprocess.Popen[bytes] | None = None
        self._lock = Lock()
        self._worker = PartThread(MICROPHONE, self._work)
        self._closing = self._worker.closing

    def open(self) -> None:
        self._worker.start()

    def close(self) -> None:
        with self._lock:
            self._closing.set()
            if self._child:
                self._child.kill()
        self._worker.close(STALL_S)

    def _work(self) -> None:
        while True:
            try:
                fault, cause = self._listen()
            except (OSError, ValueError) as error:
                fault, cause = MicFault.NO_DEVICE, str(error)
            except BaseException:
                # Or a thief's pile would wait for a shout that nobody is listening for.
                self._fault, self._listening = MicFault.LOST, False
                self._on_fault(MicFault.LOST)
                raise
            if self._closing.is_set():
                return
            if fault is not self._fault:
                self._fault, self._listening = fault, False
                log.warning('%s (%s), so "Stop Thief!" is on the players\' honour. %s', fault, cause, _REMEDIES[fault])
                self._on_fault(fault)
            if fault in _LASTING or self._closing.wait(self._retry_s):
                return

    def _listen(self) -> tuple[MicFault, str]:
        """Run one child to its end, and return the fault and its cause."""
        quiet = subprocess.DEVNULL
        # In a session of its own, Ctrl-C reaches only the hub, which then stops it.
        with subprocess.Popen(
            self._command, 0, stdin=quiet, stdout=subprocess.PIPE, stderr=quiet, start_new_session=True
        ) as child:
            try:
                with self._lock:
                    self._child = child
                assert child.stdout is not None
                fault, patience_s = MicFault.NO_DEVICE, _START_S
                while not self._closing.is_set() and select.select([child.stdout], [], [], patience_s)[0]:
                    word, _, cause = child.stdout.readline().decode(errors="replace").strip().partition(" ")
                    if word == _NEXT:
                        fault = MicFault[cause]
                        continue
                    if word == _SHOUT:
                        self._on_shout()
                    elif word != _ALIVE:
                        return (MicFault[word], cause) if word in MicFault.__members__ else (fault, _end_of(child))
                    elif not self._listening:
                        self._fault, self._listening = None, True
                        self._on_fault(None)
                    fault, patience_s = MicFault.LOST, self._stall_s
                return fault, "no sound arrives"
            finally:
                child.kill()


def _end_of(child: "subprocess.Popen[bytes]") -> str:
    with suppress(subprocess.TimeoutExpired):
        if (status := child.wait(1)) < 0:
            return f"the listener crashed: {signal.strsignal(-status)}"
    return "the listener stopped"


class Spotter:
    """Finds the phrase in 16-bit mono sound."""

    def __init__(self, rate: int = RATE) -> None:
        from pocketsphinx import Decoder

        self._decoder = Decoder(
            samprate=round(rate * _SPEED), lm=None, dict=None, kws_threshold=_THRESHOLD, loglevel="FATAL"
        )
        for word, sounds in _SOUNDS.items():
            self._decoder.add_word(word, sounds)
        self._decoder.add_keyphrase("call", _PHRASE)
        self._decoder.activate_search("call")
        self._decoder.start_utt()
        self._recent: deque[bytes] = deque(maxlen=2 * BLOCKS_A_SECOND)
        self._blocks = 0

    def hears(self, block: bytes) -> bool:
        """Whether the phrase has just been said."""
        self._recent.append(block)
        self._blocks += 1
        if self._blocks >= _LONGEST_UTTERANCE:
            # The decoder keeps all of an utterance in memory. The next overlaps it, so that no shout is cut in two.
            block = b"".join(self._recent)
            self._restart()
        self._decoder.process_raw(block)
        if self._decoder.hyp() is None:
            return False
        self._recent.clear()
        self._restart()
        return True

    def _restart(self) -> None:
        self._decoder.end_utt()
        self._decoder.start_utt()
        self._blocks = 0


def _events(device: str | None) -> Iterator[str]:
    fault = MicFault.NO_EXTRA
    try:
        import pocketsphinx  # noqa: F401

        # Importing sounddevice starts PortAudio, which can also abort or hang.
        yield f"{_NEXT} {(fault := MicFault.NO_START).name}"
        import sounddevice

        yield f"{_NEXT} {(fault := MicFault.NO_DEVICE).name}"
        stream = _input_stream(sounddevice, device)
        yield f"{_NEXT} {(fault := MicFault.NO_MODEL).name}"
        spotter = Spotter(int(stream.samplerate))
        yield f"{_NEXT} {(fault := MicFault.NO_DEVICE).name}"
        stream.start()
        while True:
            for index in range(BLOCKS_A_SECOND):
                block, _ = stream.read(int(stream.samplerate) // BLOCKS_A_SECOND)
                if index == 0:
                    fault = MicFault.LOST
                    yield _ALIVE
                if spotter.hears(bytes(block)):
                    yield _SHOUT
    except Exception as error:  # PortAudioError cannot be named when the import that defines it has failed.
        if fault is MicFault.NO_START and isinstance(error, ImportError | OSError):
            fault = MicFault.NO_EXTRA if isinstance(error, ImportError) else MicFault.NO_PORTAUDIO
        yield f"{fault.name} {' '.join(str(error).split())}"


def _input_stream(sounddevice: Any, device: str | None) -> Any:
    options = {"device": device, "channels": 1, "dtype": "int16", "latency": 0.2}
    try:
        return sounddevice.RawInputStream(RATE, **options)
    except sounddevice.PortAudioError:
        # Many USB microphones offer only their own rate.
        return sounddevice.RawInputStream(**options)


if __name__ == "__main__":
    os.nice(5)
    # The pipe breaks if the hub is killed.
    with suppress(BrokenPipeError):
        for event in _events(sys.argv[1] if sys.argv[1:] else None):
            os.write(sys.stdout.fileno(), f"{event}\n".encode(errors="replace"))
