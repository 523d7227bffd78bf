// The buzzer and the voice. Browsers allow both only after a first tap.

let audio;

export function allowSoundAfterTap() {
  const wake = () => {
    audio ??= new AudioContext();
    audio.resume();
  };
  addEventListener("click", wake, { capture: true });
  // iOS lets a page speak later only if its first words came from a tap.
  addEventListener("click", () => speak(" "), { once: true });
}

export function beep(hertz, seconds) {
  if (!audio) return;
  const tone = new OscillatorNode(audio, { type: "square", frequency: hertz });
  const volume = new GainNode(audio, { gain: 0.04 });
  volume.gain.setTargetAtTime(0, audio.currentTime + seconds * 0.85, 0.01); // ends without a click
  tone.connect(volume).connect(audio.destination);
  tone.start();
  tone.stop(audio.currentTime + seconds);
}

/** Whether this device reads results aloud. It is the device's choice, so it is kept here. */
export const voice = {
  available: "speechSynthesis" in window,
  get on() {
    return this.available && localStorage.getItem("speak") === "yes";
  },
  set on(wanted) {
    localStorage.setItem("speak", wanted ? "yes" : "no");
  },
};

export function speak(text) {
  if (!voice.on) return;
  speechSynthesis.cancel();
  speechSynthesis.speak(Object.assign(new SpeechSynthesisUtterance(text), { lang: "en" }));
}
