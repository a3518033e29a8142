// Copies of Python's whole memory, one after each cell. To run a cell, the worker goes back to the copy that
// was made after the cell above. Nothing that a later cell did can remain, and no earlier cell runs again.

const BLOCK = 4096; // Words. A block that has not changed is shared with the checkpoint before.
const MOST_BYTES = 256e6; // For all checkpoints together. Past that, cells are run again instead.

function differs(block, heap, start) {
  // Four words at a time, since every run of a cell waits for this loop to read the whole memory.
  for (let at = 0, to = start; at < BLOCK; at += 4, to += 4) {
    const first = (block[at] ^ heap[to]) | (block[at + 1] ^ heap[to + 1]);
    if (first | (block[at + 2] ^ heap[to + 2]) | (block[at + 3] ^ heap[to + 3])) return true;
  }
  return false;
}

export class Checkpoints {
  #module;
  #onRestore;
  #standardStreams;
  #saved = []; // By the number of cells that had run. Null where no copy could be made.
  #present = 0; // The number of cells whose state the memory holds, or null if it holds something else.

  constructor(pyodide, onRestore) {
    this.#module = pyodide._module; // Private, but Pyodide's version is pinned.
    this.#onRestore = onRestore;
    this.#standardStreams = new Set(this.#module.FS.streams);
    this.save(0);
  }

  /** Go to the state after `count` cells, or as near before it as is known. Returns the number reached. */
  goTo(count) {
    if (this.#present === count) return count;
    this.#present = this.#saved.slice(0, count + 1).findLastIndex(Boolean);
    for (const stream of this.#openFiles()) this.#module.FS.close(stream);
    const heap = this.#module.HEAP32;
    this.#saved[this.#present].blocks.forEach((block, position) => heap.set(block, position * BLOCK));
    this.#onRestore();
    return this.#present;
  }

  /** Code has run that is not one of the cells to remember. */
  leave() {
    this.#present = null;
  }

  /** The memory is now the state after `count` cells. Later checkpoints are void. */
  save(count) {
    this.#present = count;
    this.#saved.length = count;
    // An open file is partly kept outside the memory, so a copy could not bring it back.
    this.#saved.push(this.#openFiles().length ? null : this.#copy(this.#saved.findLast(Boolean)));
  }

  #openFiles() {
    return this.#module.FS.streams.filter((stream) => stream && !this.#standardStreams.has(stream));
  }

  #copy({ blocks: earlier, bytes } = { blocks: [], bytes: 0 }) {
    const used = this.#module._sbrk(0) >>> 0;
    if (used > MOST_BYTES) return null;
    const heap = this.#module.HEAP32;
    const blocks = [];
    for (let start = 0; start * 4 < used; start += BLOCK) {
      let block = earlier[blocks.length];
      if (!block || differs(block, heap, start)) {
        if ((bytes += BLOCK * 4) > MOST_BYTES) return null;
        block = heap.slice(start, start + BLOCK);
      }
      blocks.push(block);
    }
    return { blocks, bytes };
  }
}
