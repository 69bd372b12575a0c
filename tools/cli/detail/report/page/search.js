// Finds the steps of the whole match that have a line which passes every filter.

/** What an event is called, or why a command was refused. */
function nameOfLine({lines, unpacker}, line) {
  const nameIn = text => text.match(lines.kinds[line] === LINE.event ? /^(event \d+|[^\s:(]*)/ : /-> refused (\S+)$/)?.[1] ?? '';
  const pattern = unpacker.patternAt(lines.texts[line]);
  pattern.name ??= nameIn(pattern.text);
  return pattern.name.includes('1') ? nameIn(unpacker.stringAt(lines.texts[line])) : pattern.name;
}

/** How many lines of a kind have each name, on the side that has most. */
function countNames(kind) {
  const most = new Map();
  for (const {timeline} of sides) {
    const counts = new Map();
    timeline.lines.kinds.forEach((each, line) => {
      if (each !== kind) return;
      const name = nameOfLine(timeline, line);
      counts.set(name, (counts.get(name) ?? 0) + 1);
    });
    for (const [name, count] of counts) most.set(name, Math.max(count, most.get(name) ?? 0));
  }
  return new Map([...most].sort(([a], [b]) => inNaturalOrder(a, b)));
}

const refusalCounts = countNames(LINE.refusal);

/** The values of the filter by kind. Each has words for the menu, the kinds of line that pass, and perhaps a name. */
const kindChoices = new Map([
  ['commands', {words: 'commands', kinds: [LINE.command, LINE.refusal]}],
  ['events', {words: 'events', kinds: [LINE.event]}],
  ['reasons', {words: 'reasons why not', kinds: [LINE.reason]}],
  ['inputs', {words: 'inputs', kinds: [LINE.input]}],
  ['marks', {words: 'marks', kinds: [LINE.mark]}],
].filter(([, {kinds}]) => sides.some(side => side.timeline.lines.kinds.some(kind => kinds.includes(kind)))));
for (const [name, count] of countNames(LINE.event)) {
  kindChoices.set(`event.${name}`, {words: `${name} (${count.toLocaleString('en')})`, kinds: [LINE.event], name});
}

const isFiltered = filters => Object.keys(NO_FILTERS).some(name => filters[name].trim() !== '');
const literally = text => text.replace(/[^\w\s]/g, sign => (sign < '\x80' ? `\\${sign}` : sign));

/** A test of whether a line has `text` in it, as `expression` says exactly. Most lines are ruled out by their pattern. */
function textTest({lines, unpacker}, text, expression) {
  const pieces = text.toLowerCase().split(/\d+/);
  const possible = unpacker.patterns.map(pattern => pattern && pieces.every(piece => (pattern.lower ??= pattern.text.toLowerCase()).includes(piece)));
  return line => possible[unpacker.texts.items[lines.texts[line]]] && expression.test(unpacker.stringAt(lines.texts[line]));
}

/** The cheap tests come first. */
function lineTests(timeline, {search, by, stack, item, kind, refusal}) {
  const {lines, unpacker} = timeline;
  const tests = [];
  if (by) {
    const ids = new Set(actorsByName.get(by).map(actor => actor.id));
    tests.push(line => ids.has(lines.actors[line]));
  }
  if (kind) {
    const {kinds, name} = kindChoices.get(kind);
    tests.push(line => kinds.includes(lines.kinds[line]) && (name === undefined || nameOfLine(timeline, line) === name));
  }
  if (refusal) tests.push(line => lines.kinds[line] === LINE.refusal && (refusal === 'any' || nameOfLine(timeline, line) === refusal));
  const id = stack.trim().replace(/^@/, '');
  if (stack.trim()) {
    tests.push(line => unpacker.hasNumber(lines.texts[line], +id.slice(0, 9)));
    tests.push(textTest(timeline, '@', new RegExp(`@${literally(id)}(?!\\d)`)));
  }
  if (item.trim()) tests.push(textTest(timeline, item.trim(), new RegExp(`(item=|[ :])${literally(item.trim())}(?![^ *;])`, 'i')));
  for (const word of search.split(/\s+/).filter(Boolean)) tests.push(textTest(timeline, word, new RegExp(literally(word), 'i')));
  return tests;
}

/** The steps of one side that match, and a test of which of their lines do. */
function matchesOn({timeline}, filters) {
  const tests = lineTests(timeline, filters);
  const passes = line => {
    for (const test of tests) if (!test(line)) return false;
    return true;
  };
  const steps = [];
  for (let step = 0; step + 1 < timeline.steps.length; step++) {
    let line = timeline.steps[step];
    while (line < timeline.steps[step + 1] && !passes(line)) line++;
    if (line < timeline.steps[step + 1]) steps.push(step);
  }
  return {steps, passes};
}

const searchByText = rememberingLast(text => {
  const bySide = sides.map(side => matchesOn(side, JSON.parse(text)));
  const entries = sides.flatMap((side, index) => bySide[index].steps.map(step => ({side, step, time: side.timeline.stepTime(step)})));
  entries.sort((a, b) => a.time - b.time);
  return {bySide, entries, until: time => countUntil(entries.length, i => entries[i].time, time)};
});

/** Both sides' matching steps as `entries`, in order of time. With no filter, that is every step. */
const searchFor = filters => searchByText(JSON.stringify(filters, Object.keys(NO_FILTERS)));
