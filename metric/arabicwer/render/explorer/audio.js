// Finds the audio that the input names. It comes from beside the report or from a folder that the user chooses, and
// never from another site.

const backwards = (path) => path.split(/[\\/]/).filter((part) => part && part !== ".").reverse();
const chosenPath = (file) => file.webkitRelativePath || file.name;
const isRemote = (path) => /^([a-z][\w+.-]+:|[\\/]{2})/i.test(path);

/**
 * How many parts a chosen file's path and a named one end in alike; zero if they then name different folders. Only the
 * chosen folder itself may have been renamed.
 */
function pathLikeness(file, path) {
  const [chosen, named] = [backwards(chosenPath(file)), backwards(path)];
  const differs = named.findIndex((part, at) => part !== chosen[at]);
  if (differs < 0) return named.length;
  return differs >= chosen.length - 1 || named[differs] === ".." ? differs : 0;
}

class Recordings {
  /** The files of the folder that the user chose. */
  chosen = [];

  /** `paths` are all that the input names. A relative one may start in any of `folders`. */
  constructor(paths, folders) {
    Object.assign(this, { paths, folders });
  }

  /** The addresses beside the report at which a path may lie. A URL or a network share has none, nor has the calculator. */
  addresses(path) {
    if (isRemote(path) || document.querySelector("[data-calculator]")) return [];
    const places = /^([a-z]:|[\\/])/i.test(path) ? [path] : this.folders.map((folder) => `${folder || "."}/${path}`);
    const escaped = places.filter((place) => !isRemote(place)).map((place) => place.split(/[\\/]/).map(encodeURIComponent).join("/"));
    return escaped.map((address) => address.replace(/^([a-z])%3A\//i, "/$1:/")); // a Windows drive
  }

  /** The chosen files that end most like a path, without any that another path of the input fits as well. */
  matches(path) {
    const [name] = backwards(path);
    const namesakes = this.chosen.filter((file) => file.name === name);
    const most = namesakes.reduce((most, file) => Math.max(most, pathLikeness(file, path)), 1);
    const own = backwards(path).join("/");
    const rivals = [...new Set(this.paths)].filter((other) => other?.endsWith(name) && backwards(other).join("/") !== own);
    return namesakes.filter((file) => pathLikeness(file, path) === most && rivals.every((other) => pathLikeness(file, other) < most));
  }
}
