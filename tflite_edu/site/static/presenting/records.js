// What a presentation stores. None of it is needed, so what cannot be read or written is passed over.

const VERSION = 1;

export function readRecord(store, key) {
  try {
    const record = JSON.parse(store.getItem(key));
    return record.version === VERSION ? record : {};
  } catch {
    return {};
  }
}

export function writeRecord(store, key, record) {
  try {
    store.setItem(key, JSON.stringify({ version: VERSION, ...record }));
  } catch {
    // Storage is full, so the change lasts as long as the page.
  }
}
