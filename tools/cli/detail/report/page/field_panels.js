// The state as a tree, and the tables of what differs and what changed.

function plotButton(field, where) {
  if (sides.every(side => isNaN(numberOf(field.cell(side, view.time)?.value)))) return undefined;
  const plotted = view.plots.includes(field.id);
  const node = button('link plot-button', `plot ${where} ${field.id}`, () => togglePlot(field.id), 'plot');
  node.setAttribute('aria-pressed', plotted);
  node.setAttribute('aria-label', `Plot ${field.path(view.time)}`);
  return node;
}

/** A field's value on one side, after its old value if this frame changed it. */
function valueOf(field, side) {
  const text = time => field.cell(side, time)?.value;
  const shown = (kind, value) => element('span', [kind, !isNaN(numberOf(value)) && 'number'],
      value === undefined ? element('i', 'quiet', 'none') : prose(value, `${kind} ${side.letter} ${field.id}`));
  return [field.changedAt(side, view.time) && [shown('old', text(view.time - 1)), ' → '], shown('value', text(view.time))];
}

function causeOf(field, side) {
  const cell = field.cell(side, view.time);
  const row = field.place(side)?.row;
  const cause = side.timeline.string(cell?.cause ?? (row?.lives.at(-1) === view.time ? row.erasedBy : -1));
  const key = `${side.letter} ${field.id}`;
  return cause && element('div', 'cause', prose(cause, key), cell && cell.time !== view.time && [', in ', frameLink(cell.time, key)]);
}

function fieldTable(fields, shown, where) {
  const drawRow = field => element('tr', canCompare(view.time) && where === 'differences' && 'differs',
      element('td', '', element('span', 'path', field.path(view.time)), ' ', plotButton(field, where)),
      shown.map(side => element('td', '', valueOf(field, side), causeOf(field, side))));
  const heads = ['field', ...shown.map(side => (shown.length === 2 ? side.title : 'value'))];
  return fields.length !== 0 && element('table', where, element('tr', '', heads.map(head => element('th', '', head))),
      firstOf(fields, drawRow, more => element('tr', '', element('td', '', more))));
}

/** While the hashes agree, one side stands for both. */
const sidesToShow = () => sidesWithState(view.time).slice(0, hashesDiffer(view.time) ? 2 : 1);

function changedFields(shown) {
  const written = side => side.timeline.rowsWrittenAt(view.time).filter(row => row.table.isState);
  // A row that only one side wrote still has a value on the other.
  const ids = new Set(shown.flatMap(written).map(rowId));
  const rowsOf = side => [...written(side), ...shown.length === 1 ? [] :
    stateAt(view.time).filter(pair => ids.has(pair.id)).flatMap(pair => pair.rows[sides.indexOf(side)] ?? [])];
  return pairUp(shown, rowsOf).flatMap(pair => pair.fields()).filter(field => shown.some(side => field.changedAt(side, view.time)));
}

function drawFieldsPanel() {
  const shown = sidesToShow();
  const differences = differencesAt(view.time);
  const changed = changedFields(shown).filter(field => differences.length === 0 || !field.differsAt(view.time));
  const noun = differences.length ? 'other field' : 'field';
  const known = shown.some(side => side.knowsState(view.time - 1));
  const whyNone = canCompare(view.time) ? 'The hashes differ, but no field does' : 'The hashes differ, and the fields cannot be compared here';
  refill(byId('fields'),
      hashesDiffer(view.time) && element('h2', 'bad', differences.length ? counted(differences.length, 'field differs', 'fields differ') : whyNone),
      fieldTable(differences, shown, 'differences'),
      element('h2', '', known ? `${changed.length ? counted(changed.length, noun) : `No ${noun}`} changed in this frame` :
          view.time === data.first ? 'The page begins here' : 'What changed in this frame is not known'),
      fieldTable(changed, shown, 'changes'));
}

/** The branches of the tree that the reader has opened or shut, by path. */
const branchChoices = new Map();
const MOST_FIELDS_OPEN = 150;
const stepsOfPath = path => path.split(/\.(?![^[(]*[\])])|(?=\[)/);

function leaf(name, field, shown) {
  const differs = shown.length === 2 && field.differsAt(view.time);
  const values = (differs ? shown : shown.slice(0, 1)).map(side => element('span', '', differs && element('b', '', `${side.letter} `), valueOf(field, side)));
  return element('div', ['leaf', differs && 'differs'], element('span', 'path', name), values, plotButton(field, 'tree'));
}

/** Each entry has the `steps` of its path that are left, and a `field` or a whole row's `pair`. */
function branches(entries, path, tree) {
  const groups = new Map();
  const add = ({steps: [name, ...steps], ...rest}) => {
    if (!groups.has(name)) groups.set(name, []);
    groups.get(name).push({steps, ...rest});
  };
  for (const entry of entries) {
    if (entry.steps.length) add(entry);
    else if (entry.field) add({...entry, steps: ['']});
    else for (const field of entry.pair.fields()) add({steps: stepsOfPath(field.name), field});
  }
  return firstOf([...groups], ([name, inside]) => {
    if (inside.length === 1 && inside[0].field && inside[0].steps.length === 0) return leaf(name, inside[0].field, tree.shown);
    const key = `${path}/${name}`;
    const differs = inside.some(({field, pair}) => tree.differing.has((field ?? pair).id));
    const summary = element('summary', differs && 'bad', name, differs && ' ≠');
    const node = element('details', '', summary);
    const fill = () => node.childElementCount === 1 && node.append(element('div', 'branch', branches(inside, key, tree)));
    summary.dataset.key = key;
    summary.onclick = () => {
      branchChoices.set(key, !node.open);
      fill();
    };
    node.open = branchChoices.get(key) ?? (tree.small || (differs && tree.differing.size < MOST_FIELDS_OPEN) || groups.size === 1);
    if (node.open) fill();
    return node;
  });
}

function stateView() {
  const shown = sidesToShow();
  const pairs = stateAt(view.time);
  const words = view.find.toLowerCase().split(/\s+/).filter(Boolean);
  if (words.length) {
    const found = pairs.flatMap(pair => pair.fields()).filter(field => {
      const path = field.path(view.time).toLowerCase();
      return words.every(word => path.includes(word));
    });
    return [element('h3', '', `${counted(found.length, 'field')} found`), fieldTable(found, shown, 'found')];
  }
  const differing = new Set(differencesAt(view.time).flatMap(field => [field.id, field.pair.id]));
  const small = pairs.length <= MOST_FIELDS_OPEN && pairs.flatMap(pair => pair.fields()).length <= MOST_FIELDS_OPEN;
  const entries = pairs.map(pair => ({steps: stepsOfPath(pair.label(view.time)), ...pair.rows.some(row => row && isObjectRow(row)) ? {field: pair.fields()[0]} : {pair}}));
  return element('div', 'tree', branches(entries, '', {shown, differing, small}));
}
