// One recording's history, as timeline.cpp writes it. A time is a number of frames run.

/** How many of `count` entries, in order of time, are not after `time`. */
function countUntil(count, timeOf, time) {
  let low = 0;
  for (let high = count; low < high;) {
    const middle = (low + high) >>> 1;
    if (timeOf(middle) <= time) low = middle + 1; else high = middle;
  }
  return low;
}

const numbered = (names, first = 0) => Object.fromEntries(names.map((name, index) => [name, first + index]));
const LINE_KINDS = ['command', 'refusal', 'event', 'reason', 'input', 'mark', 'timers', 'game'];
const LINE = numbered(LINE_KINDS);
const RECORD = numbered(['end', 'frames', 'cause', 'table', 'row', 'erasedRow', 'line', 'hash']);
const ABOUT = numbered(['record', 'frames', 'cause', 'schema', 'table', 'parent', 'child', 'column', 'cell', 'kind', 'actor', 'line'], 3);

/** One row of a table, over the whole match. Its key is `parent` and `child`. */
class Row {
  /** The times at which it is made and erased, in turn. */
  lives = [];
  /** The place of its latest record in the timeline's `cells`. Each record points to the one before. */
  lastRecord = -1;
  histories = undefined;
  /** The cause of its last erasure. */
  erasedBy = -1;

  constructor(table, parent, child) {
    this.table = table;
    this.parent = parent;
    this.child = child;
  }

  existsAt(time) {
    let passed = 0;
    while (passed < this.lives.length && this.lives[passed] <= time) passed++;
    return passed % 2 === 1;
  }

  /** A column's writes, as a flat list of (time, text, cause). */
  history(column) {
    if (this.histories) return this.histories[column];
    const cells = this.table.timeline.cells.items;
    const records = [];
    for (let at = this.lastRecord; at >= 0; at = cells[at]) records.push(at);
    this.histories = this.table.columns.map(() => []);
    for (const at of records.reverse()) {
      for (let i = at + 3; cells[i] !== 0; i += 2) this.histories[cells[i] - 1].push(cells[at + 1] >>> 0, cells[i + 1], cells[at + 2]);
    }
    return this.histories[column];
  }

  /** A cell's value, with the time and the cause of its last write; nothing if the row does not exist. */
  cell(column, time) {
    if (!this.existsAt(time)) return undefined;
    const {timeline} = this.table;
    const history = this.history(column);
    const end = 3 * countUntil(history.length / 3, i => history[3 * i], time);
    if (end === 0) return undefined;
    return {time: history[end - 3], value: timeline.string(history[end - 2]), cause: history[end - 1], timeline};
  }

  /** The values by the names of their columns, and the row's `child` as `id`. */
  values(time) {
    if (!this.existsAt(time)) return undefined;
    return {id: this.child, ...Object.fromEntries(this.table.columns.map((name, i) => [name, this.cell(i, time).value]))};
  }
}

class Table {
  rows = [];
  parents = new Map();

  constructor(timeline, isState, name, columns) { Object.assign(this, {timeline, isState, name, columns}); }

  find(parent, child) { return this.parents.get(parent)?.get(child); }

  findOrAdd(parent, child) {
    let children = this.parents.get(parent);
    if (!children) this.parents.set(parent, children = new Map());
    let row = children.get(child);
    if (!row) {
      children.set(child, row = new Row(this, parent, child));
      this.rows.push(row);
    }
    return row;
  }

  /** The values of one parent's rows, in order of key. */
  childrenAt(parent, time) {
    const rows = [...this.parents.get(parent)?.values() ?? []].filter(row => row.existsAt(time));
    return rows.sort((a, b) => a.child - b.child).map(row => row.values(time));
  }
}

class Timeline {
  tables = [];
  /** For each record of a row: the record before, the time, the cause, each (column + 1, text), and 0. */
  cells = new NumberList();
  writes = {times: [], rows: []};
  lines = {times: [], kinds: [], actors: [], texts: []};
  /** The first line of each step, and then the number of lines. A step is a line with its events and reasons. */
  steps = [];
  hashTimes = [];

  constructor(encoded) {
    const [records, hashes] = encoded.split(' ').map(bytesOfBase64);
    this.hashes = new DataView(hashes.buffer);
    this.unpacker = new Unpacker(records);
    this.readRecords();
    this.steps.push(this.lines.times.length);
    this.pageTables = new Map(this.tables.filter(table => !table.isState).map(table => [table.name, table]));
  }

  readRecords() {
    const input = this.unpacker;
    let time = 0;
    let cause = -1;
    let table = 0;
    for (let record = RECORD.end; (record = input.choice(within(ABOUT.record, record))) !== RECORD.end;) {
      if (record === RECORD.frames) time += input.choice(within(ABOUT.frames, 0));
      else if (record === RECORD.cause) cause = input.text(within(ABOUT.cause, 0));
      else if (record === RECORD.table) this.readTable();
      else if (record === RECORD.line) this.readLine(time);
      else if (record === RECORD.hash) this.hashTimes.push(time);
      else this.readRow(table = input.choice(within(ABOUT.table, table)), time, cause, record === RECORD.erasedRow);
    }
  }

  readTable() {
    const input = this.unpacker;
    const context = within(ABOUT.schema, 0);
    const isState = input.choice(context) === 0;
    const name = this.string(input.text(context));
    const columns = Array.from({length: input.choice(context)}, () => this.string(input.text(context)));
    this.tables.push(new Table(this, isState, name, columns));
  }

  readLine(time) {
    const {unpacker: input, lines} = this;
    const kind = input.choice(within(ABOUT.kind, lines.kinds.at(-1) ?? LINE.command));
    if (kind !== LINE.event && kind !== LINE.reason) this.steps.push(lines.times.length);
    lines.times.push(time);
    lines.kinds.push(kind);
    lines.actors.push(input.number(within(ABOUT.actor, 0)));
    lines.texts.push(input.text(within(ABOUT.line, kind)));
  }

  readRow(table, time, cause, erased) {
    const {unpacker: input, cells} = this;
    const parent = input.number(within(ABOUT.parent, table));
    const row = this.tables[table].findOrAdd(parent, input.number(within(ABOUT.child, table)));
    this.writes.times.push(time);
    this.writes.rows.push(row);
    if (erased) row.erasedBy = cause;
    if (erased === (row.lives.length % 2 === 1)) row.lives.push(time);
    if (erased) return;
    cells.push(row.lastRecord);
    row.lastRecord = cells.length - 1;
    cells.push(time);
    cells.push(cause);
    for (let column = 0; (column = input.choice(within(within(ABOUT.column, table), column))) !== 0;) {
      cells.push(column);
      cells.push(input.text(within(within(ABOUT.cell, table), column)));
    }
    cells.push(0);
  }

  string(place) { return place < 0 ? '' : this.unpacker.stringAt(place); }

  hashAt(time) {
    const count = countUntil(this.hashTimes.length, i => this.hashTimes[i], time);
    return count === 0 ? undefined : this.hashes.getBigUint64(8 * (count - 1)).toString(16).padStart(16, '0');
  }

  rowsWrittenAt(time) {
    const until = limit => countUntil(this.writes.times.length, i => this.writes.times[i], limit);
    return [...new Set(this.writes.rows.slice(until(time - 1), until(time)))];
  }

  stateRowsAt(time) { return this.tables.flatMap(table => (table.isState ? table.rows.filter(row => row.existsAt(time)) : [])); }

  stepTime(step) { return this.lines.times[this.steps[step]]; }

  stepsUntil(time) { return countUntil(this.steps.length - 1, step => this.stepTime(step), time); }

  linesOf(step) {
    const {kinds, actors, texts} = this.lines;
    return Array.from({length: this.steps[step + 1] - this.steps[step]}, (_, i) => this.steps[step] + i)
        .map(line => ({line, kind: LINE_KINDS[kinds[line]], actor: actors[line], text: this.string(texts[line])}));
  }
}
