// Plays one utterance's audio between its start and its end, or says why it cannot.

/** The extensions of formats that browsers play. Any other is tried too, but its failure is put down to its format. */
const PLAYABLE = /\.(aac|flac|m4[ab]|mkv|mov|mp[34]|og[agv]|opus|wave?|web[am])$/i;
/** Seconds by which a browser may miss the time that it was sent to. */
const SEEK_SLACK = 0.05;

/** A time such as 62.5 or 01:02.5 in seconds; NaN if there is none. */
const secondsOf = (time) => `${time ?? ""}`.split(":").reduce((total, part) => 60 * total + parseFloat(part), 0);

/** Resolves to a player that knows its length, or to null. */
function loadAudio(src) {
  return new Promise((resolve) => {
    const audio = element("audio", { controls: true, preload: "auto", src });
    audio.onloadedmetadata = () => resolve(audio);
    audio.onerror = () => resolve(null);
  });
}

/** The address of the copy in memory of each recording that needed one. */
const copies = new Map();

/** A server without Range requests lets no player seek, but a copy in memory does. */
async function loadSeekable(address, start) {
  const audio = await loadAudio(address);
  const reaches = ({ seekable }) => seekable.length && seekable.end(seekable.length - 1) >= start;
  if (!audio || !start || !audio.src.startsWith("http") || reaches(audio)) return audio;
  if (!copies.has(address)) {
    const copy = await fetch(address).then((response) => response.blob()).catch(() => null);
    if (!copy) return null;
    copies.set(address, URL.createObjectURL(copy));
  }
  return loadAudio(copies.get(address));
}

/** Hold a player between two times, whichever of its controls is used. */
function confine(audio, start, end) {
  let stop;
  const watch = () => {
    clearTimeout(stop);
    if (audio.paused || end === Infinity) return;
    const left = (end - audio.currentTime) / audio.playbackRate;
    if (left <= 0) audio.pause();
    else stop = setTimeout(watch, 1000 * left); // "timeupdate" comes too seldom to stop before the next word
  };
  const rewind = () => {
    const isPast = audio.currentTime >= end && !audio.paused;
    if (isPast || audio.currentTime < start - SEEK_SLACK) audio.currentTime = start;
    watch();
  };
  Object.assign(audio, { onplay: rewind, onseeking: rewind, onratechange: watch, currentTime: start });
}

class Player {
  place = element("div", { className: "aw-audio", role: "status", tabIndex: -1 });

  constructor(table, row, recordings) {
    Object.assign(this, { table, recordings, path: table.audio[row] });
    this.start = secondsOf(table.start?.[row]) || 0;
    const end = secondsOf(table.end?.[row]);
    this.end = end > this.start ? end : Infinity;
  }

  async play() {
    const turn = (this.turn = Symbol());
    const files = this.recordings.matches(this.path);
    const file = files.length === 1 ? files[0] : null;
    const addresses = file ? [(file.address ??= URL.createObjectURL(file))] : this.recordings.addresses(this.path);
    let audio = null;
    for (const address of addresses) audio ??= await loadSeekable(address, this.start);
    if (turn !== this.turn) return;
    if (!audio) return this.refuse(this.failure(files, addresses));
    if (this.start >= audio.duration) return this.refuse("too_short");

    confine(audio, this.start, this.end);
    audio.onerror = () => this.refuse("unplayable");
    this.place.replaceChildren(audio, file ? element("small", {}, element("bdi", { dir: "ltr" }, chosenPath(file))) : "");
    for (const other of document.querySelectorAll(".aw-audio audio")) other.pause();
    if (audio.isConnected) audio.play().catch(() => {}); // if the browser wants a fresh click, the player's button is there
  }

  /** The phrase that says why nothing played. Of a file on disk, a browser does not tell whether it is there. */
  failure(files, addresses) {
    if (files.length) return files.length > 1 ? "several" : "unplayable";
    if (!PLAYABLE.test(this.path) && /\.\w+$/.test(this.path) && !isRemote(this.path)) return "format";
    if (this.recordings.chosen.length) return "not_in_folder";
    if (isRemote(this.path)) return "remote";
    return addresses.length ? "not_found" : "not_chosen";
  }

  refuse(reason) {
    const { say, phrases } = this.table;
    const [before, after] = phrases[`audio.${reason}`].split("{path}");
    const onchange = ({ target }) => {
      this.recordings.chosen = [...target.files];
      this.place.focus({ preventScroll: true });
      this.play();
    };
    const offer = [
      element("label", { className: "aw-button" }, say("find_audio"), element("input", { type: "file", webkitdirectory: true, onchange })),
      element("small", {}, say("audio_stays")),
    ];
    this.place.replaceChildren(element("span", {}, before, element("bdi", {}, this.path), after), ...(reason === "format" ? [] : offer));
  }
}
