// Keeps the form through a reload or Back. Session storage belongs to one browser tab, and ends with it.

const STORAGE_KEY = `arabicwer ${location.pathname}`;
const FILE_KEY = `${STORAGE_KEY} file `;

/** Storage throws when it is full, and when the browser denies it to a page inside another site's. */
function stored(use) {
  try {
    return use(sessionStorage) ?? null;
  } catch {
    return null;
  }
}

const recall = () => stored((storage) => JSON.parse(storage.getItem(STORAGE_KEY)));
const recallFile = (id) => stored((storage) => storage.getItem(FILE_KEY + id));
const rememberFile = (id, content) => stored((storage) => storage.setItem(FILE_KEY + id, content));

/** Returns whether the form was kept. Typed text comes first: if it does not fit, the files make room. */
function remember(form, files) {
  const write = (filesToKeep) =>
    stored((storage) => {
      const wanted = new Set(filesToKeep.map(({ id }) => FILE_KEY + id));
      for (const key of Object.keys(storage)) if (key.startsWith(FILE_KEY) && !wanted.has(key)) storage.removeItem(key);
      storage.removeItem(STORAGE_KEY);
      storage.setItem(STORAGE_KEY, JSON.stringify(form));
      return true;
    });
  return write(files) ?? write([]) ?? false;
}
