// What this browser remembers. Where it refuses to store, that lasts as long as the page.
const unstored = new Map();

export function read(key) {
  try {
    return JSON.parse(unstored.get(key) ?? localStorage.getItem(key));
  } catch {
    return null;
  }
}

export function write(key, value) {
  try {
    localStorage.setItem(key, JSON.stringify(value));
  } catch {
    unstored.set(key, JSON.stringify(value));
  }
}

export function forget(key) {
  if (!unstored.delete(key) && keysFrom(key).length) localStorage.removeItem(key);
}

export function keysFrom(prefix) {
  let keys = [];
  try {
    keys = Object.keys(localStorage);
  } catch {
    // Storage is off.
  }
  return [...keys, ...unstored.keys()].filter((key) => key.startsWith(prefix)).sort();
}

export function isFragile(prefix) {
  return [...unstored.keys()].some((key) => key.startsWith(prefix));
}

export function setting(name, value) {
  try {
    if (value) localStorage.setItem(`capbench.${name}`, value);
    return localStorage.getItem(`capbench.${name}`);
  } catch {
    return null;
  }
}

// Not randomUUID, which a page served over plain HTTP does not have.
export function newToken() {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}
