'use strict';

/** How many of `count` entries, in order of time, are not after `time`. */
function countUntil(count, timeOf, time) {
  let low = 0;
  for (let high = count; low < high;) {
    const middle = (low + high) >>> 1;
    if (timeOf(middle) <= time) low = middle + 1; else high = middle;
  }
  return low;
}

const LINE_KINDS = ['command', 'refusal', 'event', 'reason', 'input', 'mark'];

/**
 * One recording's history, as page_data.cpp encodes it. A time is a number of frames run. An hour has millions of
 * cells, so rows and texts stay encoded, as offsets, until they are shown.
 */
class Timeline {
  constructor(encoded, words) {
    this.encoded = encoded;
    this.words = words;
    /** For each row, a flat list of (time, offset, cause) of its records; an offset of -1 erases the row. */
    this.rows = new Map();
    this.decodedRows = new Map();
    this.lines = [];
    /** A flat list of (time, row) for the rows written. */
    this.writes = [];

    let time = 0;
    let cause = -1;
    for (this.at = 0; this.at < encoded.length;) {
      const record = this.readNumber();
      if (record === 0) time += this.readNumber();
      else if (record === 1) cause = this.skipText();
      else if (record === 4) this.readLine(time);
      else this.readRow(time, cause, record === 3);
    }
  }

  readNumber() {
    for (let number = 0, scale = 1; ; scale *= 32) {
      const digit = this.encoded.charCodeAt(this.at++) - 63;
      number += (digit & 31) * scale;
      if (!(digit < 32)) return number;
    }
  }

  readWord() { return this.words[this.readNumber()]; }

  /** Gives the offset of the text, or -1 if it has no words. */
  skipText() {
    const start = this.at;
    const count = this.readNumber();
    for (let word = 0; word < count; word++) this.readNumber();
    return count === 0 ? -1 : start;
  }

  readLine(time) {
    this.lines.push({time, kind: LINE_KINDS[this.readNumber()], row: this.readWord(), offset: this.skipText()});
  }

  readRow(time, cause, erased) {
    const row = this.readWord();
    const offset = erased ? -1 : this.at;
    const records = this.rows.get(row);
    if (records) records.push(time, offset, cause); else this.rows.set(row, [time, offset, cause]);
    while (!erased && this.readNumber() !== 0) this.skipText();
    this.writes.push(time, row);
  }

  /** For each column of a row, a flat list of (time, value, cause); a value of -1 is an erased cell. */
  columns(row) {
    if (this.decodedRows.has(row)) return this.decodedRows.get(row);
    const columns = new Map();
    const records = this.rows.get(row) ?? [];
    for (let i = 0; i < records.length; i += 3) {
      const time = records[i];
      const cause = records[i + 2];
      this.at = records[i + 1];
      if (this.at < 0) {
        for (const history of columns.values()) if (history.at(-2) >= 0) history.push(time, -1, cause);
        continue;
      }
      for (let number = this.readNumber(); number !== 0; number = this.readNumber()) {
        const column = this.words[number - 1];
        if (!columns.has(column)) columns.set(column, []);
        columns.get(column).push(time, this.skipText(), cause);
      }
    }
    this.decodedRows.set(row, columns);
    return columns;
  }

  text(offset) {
    if (offset < 0) return undefined;
    this.at = offset;
    return Array.from({length: this.readNumber()}, () => this.readWord()).join(' ');
  }

  /** The last write to a cell up to `time`: its time, its cause and its value, which an erased cell lacks. */
  write(row, column, time) {
    const history = this.columns(row).get(column) ?? [];
    const end = 3 * countUntil(history.length / 3, i => history[3 * i], time);
    if (end === 0) return undefined;
    return {time: history[end - 3], value: this.text(history[end - 2]), cause: this.text(history[end - 1])};
  }

  value(row, column, time) { return this.write(row, column, time)?.value; }

  /** A row's values by column. */
  cells(row, time) {
    const cells = new Map();
    // A row that has a label has no other cells without it, and most rows of a long match are gone or yet to come.
    const columns = this.columns(row);
    if (columns.has('') && this.value(row, '', time) === undefined) return cells;
    for (const column of columns.keys()) {
      const value = this.value(row, column, time);
      if (value !== undefined) cells.set(column, value);
    }
    return cells;
  }

  /** The first time at which a row exists, and one from which it never does. */
  lifetime(row) {
    const records = this.rows.get(row);
    return records ? [records[0], records.at(-2) < 0 ? records.at(-3) : Infinity] : [Infinity, -Infinity];
  }

  rowsWrittenAt(time) {
    const rows = [];
    const first = countUntil(this.writes.length / 2, i => this.writes[2 * i], time - 1);
    for (let i = 2 * first; this.writes[i] === time; i += 2) rows.push(this.writes[i + 1]);
    return rows;
  }

  linesUntil(time) { return countUntil(this.lines.length, i => this.lines[i].time, time); }
}
