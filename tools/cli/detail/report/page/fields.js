// The fields of the recorded state, with the two sides' rows matched up. An attached object's field is a row of its own,
// in a table without a name.

const isObjectRow = row => row.table.name === '';
const rowId = row => (isObjectRow(row) ? row.table.timeline.string(row.history(0)[1]) : `${row.table.name}/${row.parent}/${row.child}`);

/** One row, as each side has it. */
class RowPair {
  rows = sides.map(() => undefined);

  constructor(id) { this.id = id; }

  /** What the paths of its fields begin with. */
  label(time) {
    for (const row of this.rows) if (row?.existsAt(time)) return row.cell(0, time).value;
    return undefined;
  }

  fields() {
    const names = new Set(this.rows.flatMap(row => row?.table.columns.slice(1) ?? []));
    return [...names].map(name => new Field(this, name));
  }
}

class Field {
  constructor(pair, name) {
    this.pair = pair;
    this.name = name;
  }

  /** Unlike its path, this stays the same when a stack moves. */
  get id() { return this.name ? `${this.pair.id}/${this.name}` : this.pair.id; }

  path(time) {
    const lastTime = Math.max(...this.pair.rows.map(row => row?.lives.at(-2) ?? row?.lives[0] ?? -1));
    const label = this.pair.label(time) ?? this.pair.label(time - 1) ?? this.pair.label(lastTime) ?? this.pair.id;
    return this.name ? `${label}.${this.name}` : label;
  }

  /** The row and the column on one side, if that side has the field. */
  place(side) {
    const row = this.pair.rows[sides.indexOf(side)];
    const column = row?.table.columns.indexOf(this.name, 1) ?? -1;
    return column < 0 ? undefined : {row, column};
  }

  cell(side, time) {
    const place = this.place(side);
    return place?.row.cell(place.column, time);
  }

  differsAt(time) { return this.cell(sides[0], time)?.value !== this.cell(sides[1], time)?.value; }

  changedAt(side, time) {
    return side.knowsState(time - 1) && this.cell(side, time)?.value !== this.cell(side, time - 1)?.value;
  }
}

/** `rowsOf(side)` gives one side's rows. */
function pairUp(shown, rowsOf) {
  const pairs = new Map();
  for (const side of shown) {
    for (const row of rowsOf(side)) {
      const id = rowId(row);
      if (!pairs.has(id)) pairs.set(id, new RowPair(id));
      pairs.get(id).rows[sides.indexOf(side)] = row;
    }
  }
  return [...pairs.values()];
}

const sidesWithState = time => sides.filter(side => side.knowsState(time));
const canCompare = time => sidesWithState(time).length === 2 && hashesDiffer(time);

/** Keeps the last answer, since several panels ask the same thing. */
function rememberingLast(compute) {
  let last;
  return question => (last?.question === question ? last : last = {question, answer: compute(question)}).answer;
}

const stateAt = rememberingLast(time => pairUp(sidesWithState(time), side => side.timeline.stateRowsAt(time)));
const differencesAt = rememberingLast(time =>
  (canCompare(time) ? stateAt(time).flatMap(pair => pair.fields().filter(field => field.differsAt(time))) : []));

function fieldWithId(id) {
  const [, table, parent, child, name] = id.match(/^(.+)\/(\d+)\/(\d+)\/(.+)$/s) ?? [];
  const candidates = side => side.timeline.tables.filter(each => each.isState).flatMap(each => {
    if (each.name === '') return each.rows.filter(row => rowId(row) === id);
    return each.name === table && each.columns.includes(name) ? each.find(+parent, +child) ?? [] : [];
  });
  const [pair] = pairUp(sides, candidates);
  return pair && new Field(pair, pair.id === id ? '' : name);
}

/** NaN for a value that cannot be plotted. */
function numberOf(value) {
  if (value === 'true' || value === 'false') return value === 'true' ? 1 : 0;
  return /^-?\d+(\.\d+)?(e[-+]?\d+)?$/.test(value) ? +value : NaN;
}

/** The actor that a path begins with, or whose id is the key of its row, if any. */
function actorOfField(field, time) {
  const named = actorNamed(field.path(time).split('.')[0], time);
  const row = field.pair.rows.find(Boolean);
  return named?.id ?? (row.table.name.startsWith('world.') && actors.has(row.parent) ? row.parent : undefined);
}

/** The actor, tab and plots that best show what happened at some time: what differs, or else who acted. */
function mostTelling(time) {
  const differences = differencesAt(time);
  const stepsOf = ({timeline}) => {
    const first = timeline.stepsUntil(time - 1);
    return Array.from({length: timeline.stepsUntil(time) - first}, (_, i) => timeline.linesOf(first + i)).flat();
  };
  const [lines, otherLines = []] = sides.map(stepsOf).map(all => all.filter(line => actors.has(line.actor)));
  const onlyIn = (some, others) => {
    const texts = new Set(others.map(line => line.text));
    return some.find(line => !texts.has(line.text))?.actor;
  };
  const field = differences.find(each => actorOfField(each, time));
  const differing = field ? actorOfField(field, time) : hashesDiffer(time) && (onlyIn(lines, otherLines) ?? onlyIn(otherLines, lines));
  const existing = [...actors.values()].find(actor => actor.row.existsAt(time)) ?? actors.values().next().value;
  const plotted = actors.size === 0 && differences.find(each => !isNaN(numberOf(each.cell(sides[0], time)?.value)));
  return {
    actor: differing || (lines[0] ?? otherLines[0])?.actor || existing?.id,
    tab: differences.length && !differing ? 'state' : FIRST_TAB,
    plots: plotted ? [plotted.id] : [],
  };
}
