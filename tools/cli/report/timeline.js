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
 * One recording's history, as page_data.cpp encodes it. A time is a number of frames run. Texts stay encoded, as
 * offsets, until they are shown.
 */
class Timeline {
  constructor(encoded, words) {
    this.encoded = encoded;
    this.words = words;
    /** Row, then column, then a flat list of (time, value, cause); a value of -1 is an erased cell. */
    this.rows = new Map();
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
      else this.readCell(time, cause, record === 3);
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

  skipText() {
    const start = this.at;
    for (let count = this.readNumber(); count > 0; count--) this.readNumber();
    return start;
  }

  readLine(time) {
    this.lines.push({time, kind: LINE_KINDS[this.readNumber()], row: this.readWord(), offset: this.skipText()});
  }

  readCell(time, cause, erased) {
    const row = this.readWord();
    const column = this.readWord();
    if (!this.rows.has(row)) this.rows.set(row, new Map());
    const columns = this.rows.get(row);
    if (!columns.has(column)) columns.set(column, []);
    columns.get(column).push(time, erased ? -1 : this.skipText(), cause);
    if (this.writes.at(-1) !== row || this.writes.at(-2) !== time) this.writes.push(time, row);
  }

  text(offset) {
    if (offset < 0) return undefined;
    this.at = offset;
    return Array.from({length: this.readNumber()}, () => this.readWord()).join(' ');
  }

  /** The last write to a cell up to `time`: its time, its cause and its value, which an erased cell lacks. */
  write(row, column, time) {
    const history = this.rows.get(row)?.get(column) ?? [];
    const end = 3 * countUntil(history.length / 3, i => history[3 * i], time);
    if (end === 0) return undefined;
    return {time: history[end - 3], value: this.text(history[end - 2]), cause: this.text(history[end - 1])};
  }

  value(row, column, time) { return this.write(row, column, time)?.value; }

  /** A row's values by column. */
  cells(row, time) {
    const cells = new Map();
    // A row that has a label has no other cells without it, and most rows of a long match are gone or yet to come.
    const columns = this.rows.get(row);
    if (!columns || (columns.has('') && this.value(row, '', time) === undefined)) return cells;
    for (const column of columns.keys()) {
      const value = this.value(row, column, time);
      if (value !== undefined) cells.set(column, value);
    }
    return cells;
  }

  /** The first time at which a labelled row exists, and one after which it never does. Other rows are always there. */
  lifetime(row) {
    if (!this.rows.has(row)) return [Infinity, -Infinity];
    const labels = this.rows.get(row).get('');
    return labels ? [labels[0], labels.at(-2) < 0 ? labels.at(-3) : Infinity] : [0, Infinity];
  }

  rowsWrittenAt(time) {
    const rows = [];
    const first = countUntil(this.writes.length / 2, i => this.writes[2 * i], time - 1);
    for (let i = 2 * first; this.writes[i] === time; i += 2) rows.push(this.writes[i + 1]);
    return rows;
  }

  linesUntil(time) { return countUntil(this.lines.length, i => this.lines[i].time, time); }
}
