// Plays the audio that the input names. It comes from beside the report or from a folder that the user chooses, and
// never from another site.

class Recordings {
  chosen = [];

  /** The addresses to try for a clip, in order. A relative path may start in any of `folders`. */
  addresses(path, folders, start, end) {
    const file = this.bestMatch(path);
    const absolute = /^([a-z][\w+.-]*:|[\\/])/i.test(path);
    const paths = absolute ? [path] : folders.map((folder) => `${folder || "."}/${path}`);
    const found = file ? [(file.address ??= URL.createObjectURL(file))] : paths.map(localAddress).filter(Boolean);
    return found.map((address) => (start || end ? `${address}#t=${start || 0}${end ? `,${end}` : ""}` : address));
  }

  /** The chosen file whose path ends most like this one. If two do so equally, neither is taken. */
  bestMatch(path) {
    const backwards = (text) => text.split(/[\\/]/).reverse();
    const wanted = backwards(path);
    const likeness = this.chosen.map((file) => {
      const parts = backwards(file.webkitRelativePath || file.name);
      const differs = wanted.findIndex((part, at) => part !== parts[at]);
      return differs < 0 ? wanted.length : differs;
    });
    const most = likeness.reduce((a, b) => Math.max(a, b), 0);
    return most && likeness.indexOf(most) === likeness.lastIndexOf(most) ? this.chosen[likeness.indexOf(most)] : null;
  }
}

/** A path as an address beside the report. A URL or a network share has none, nor has any path in the calculator. */
function localAddress(path) {
  if (document.querySelector("[data-calculator]")) return null;
  const slashed = path.replaceAll("\\", "/");
  if (/^([a-z][\w+.-]+:|\/\/)/i.test(slashed)) return null;
  const escaped = slashed.split("/").map(encodeURIComponent).join("/");
  return escaped.replace(/^([a-z])%3A\//i, "/$1:/"); // a Windows drive
}
