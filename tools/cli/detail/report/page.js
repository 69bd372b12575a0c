const MOST_FIELDS = 200;
const MOST_LINES = 300;
const CONTEXT_LINES = 40;

const byId = id => document.getElementById(id);
const data = JSON.parse(byId('data').textContent);
const sides = data.sides.map((side, index) => ({
  ...side,
  timeline: new Timeline(document.querySelectorAll('.timeline')[index].textContent, data.words),
  title: data.sides.length === 2 ? `${'AB'[index]}: ${side.name}` : side.name,
}));
const rowsOfKind = kind =>
  [...new Set(sides.flatMap(side => [...side.timeline.rows.keys()].filter(row => row.startsWith(`${kind} `))))];
const stateRows = rowsOfKind('state').map(row => {
  const lifetimes = sides.map(side => side.timeline.lifetime(row));
  return {row, born: Math.min(...lifetimes.map(each => each[0])), gone: Math.max(...lifetimes.map(each => each[1]))};
});
const actorRows = rowsOfKind('actor').sort(inNaturalOrder);

/** The number of frames run: the page shows the state after frame `now - 1`. */
let now = data.first;

const timeName = time => (time === 0 ? 'the start' : `frame ${time - 1}`);
const holds = side => side.first <= now && now <= side.last && !side.lost.some(([first, end]) => first < now && now <= end);
const summary = (side, column) => side.timeline.value('summary', column, now);
const knowsState = side => holds(side) && !summary(side, 'unknown');
const otherSide = side => sides.find(other => other !== side);
const hashesDiffer = () => sides.length === 2 && sides.every(holds) && summary(sides[0], 'hash') !== summary(sides[1], 'hash');
const isWanted = line => !byId('only-actor').checked || line.row === byId('actor').value;

function link(text, time) {
  const button = element('button', '', text);
  button.onclick = () => show(time);
  return button;
}

function notices(side) {
  const notice = (...parts) => element('p', 'notice', parts);
  if (!holds(side)) return [notice('This recording does not hold this frame.'), side.remark && notice(side.remark)];
  const unknown = summary(side, 'unknown');
  const keyframe = side.keyframes.find(time => time > now && time <= side.last);
  return [
    side.remark && notice(side.remark),
    unknown && notice(`${unknown}, and the recording has no change track, so its fields are not known here. `,
        keyframe && link(`Go to the next keyframe, at ${timeName(keyframe)}`, keyframe)),
    summary(side, 'unfaithful') && notice('The actor is drawn as this build plays the commands, which is not the recorded state.'),
  ];
}

function actorPanel(side) {
  const row = byId('actor').value;
  const cells = side.timeline.cells(row, now);
  const otherCells = hashesDiffer() ? otherSide(side).timeline.cells(row, now) : undefined;
  return element('section', '',
      element('div', 'bar', element('h2', '', side.title),
          element('span', 'quiet', side.game, !side.complete && ', incomplete'),
          holds(side) && element('code', hashesDiffer() ? 'hash bad' : 'hash quiet', summary(side, 'hash'))),
      notices(side),
      holds(side) && row && (cells.size === 0 ? element('p', 'quiet', 'The actor does not exist at this frame.') : [
        element('div', 'about', element('b', '', cells.get('')), ` ${cells.get('about')}`),
        new ActorDrawing(cells, otherCells).draw(),
      ]));
}

/** The lines of this frame, then of the frames before it. */
function logPanel(side) {
  const {timeline} = side;
  const other = otherSide(side);
  const textsAt = ({timeline: of}, time) =>
    new Set(of.lines.slice(of.linesUntil(time - 1), of.linesUntil(time)).map(line => of.text(line.offset)));
  const log = element('div', 'log');
  for (let end = timeline.linesUntil(now); end > 0 && log.childElementCount < CONTEXT_LINES;) {
    const {time} = timeline.lines[end - 1];
    const start = timeline.linesUntil(time - 1);
    const lines = timeline.lines.slice(start, end).filter(isWanted);
    end = start;
    if (lines.length === 0) continue;
    const others = other && other.first < time && time <= other.last && textsAt(other, time);
    log.append(link(timeName(time), time), ...lines.slice(0, MOST_LINES).map(({kind, offset}) => {
      const text = timeline.text(offset);
      return element('div', ['line', kind, others && !others.has(text) && 'differs'], text);
    }));
    if (lines.length > MOST_LINES) log.append(element('div', 'quiet', `and ${lines.length - MOST_LINES} more`));
  }
  return element('section', '', element('h2', '', 'Commands and events, latest frame first'),
      log.childElementCount ? log : element('p', 'quiet', 'None so far.'));
}

/** Each field of these rows, with its last write on each of the `shown` sides. */
function* fieldsOf(rows, shown, withErased) {
  for (const row of rows) {
    const labelAt = time => shown.map(side => side.timeline.value(row, '', time)).find(Boolean);
    const label = labelAt(now) ?? (withErased ? labelAt(now - 1) : undefined);
    const columns = shown.map(side => side.timeline.columns(row));
    if (label === undefined && columns.some(each => each.has(''))) continue;
    for (const column of new Set(columns.flatMap(each => [...each.keys()]))) {
      const writes = shown.map(side => side.timeline.write(row, column, now));
      if (column === '' || !(withErased || writes.some(write => write?.value !== undefined))) continue;
      yield {path: label ? `${label}.${column}` : column, writes};
    }
  }
}

function showFields() {
  const shown = sides.filter(knowsState);
  const comparing = shown.length === 2 && hashesDiffer();
  const differs = ({writes}) => comparing && writes[0]?.value !== writes[1]?.value;
  const query = byId('search').value.trim().toLowerCase();
  let title = 'Fields that differ';
  let fields = fieldsOf(stateRows.filter(({born, gone}) => born <= now && now < gone).map(({row}) => row), shown, false);
  let wanted = differs;
  if (query || (!comparing && now === data.first)) {
    title = query ? 'Fields found' : 'Fields';
    wanted = ({path}) => path.toLowerCase().includes(query);
  } else if (!comparing) {
    const written = shown.flatMap(side => side.timeline.rowsWrittenAt(now)).filter(row => row.startsWith('state '));
    title = 'Fields written in this frame';
    fields = fieldsOf(new Set(written), shown, true);
    wanted = ({writes}) => writes.some(write => write?.time === now);
  }

  const rows = [];
  for (const field of fields) {
    if (!wanted(field)) continue;
    if (rows.length === MOST_FIELDS) {
      title += `: the first ${MOST_FIELDS}; search to see others`;
      break;
    }
    rows.push(element('tr', differs(field) && 'differs', element('td', '', field.path), field.writes.flatMap(write => [
      element('td', 'value', write?.value ?? element('i', 'quiet', 'none')),
      element('td', 'quiet', write?.cause && `${write.cause}, in ${timeName(write.time)}`),
    ])));
  }
  const heads = shown.flatMap(side => [sides.length === 2 ? 'AB'[sides.indexOf(side)] : 'value', 'written by']);
  byId('fields-title').textContent = rows.length ? title : `${title}: ${shown.length ? 'none' : 'not known'}`;
  byId('fields').replaceChildren(...(rows.length ? [element('tr', '', ['field', ...heads].map(head => element('th', '', head))), ...rows] : []));
}

function show(time = now) {
  now = Math.max(data.first, Math.min(data.last, Math.round(time)));
  const seconds = now / Math.max(data.frames_per_second, 1);
  byId('scrubber').value = now;
  byId('frame').value = now === 0 ? '' : now - 1;
  byId('clock').textContent = `${Math.floor(seconds / 60)}:${(seconds % 60).toFixed(2).padStart(5, '0')}`;
  byId('actors').replaceChildren(...sides.map(actorPanel));
  byId('logs').replaceChildren(...sides.map(logPanel));
  showFields();
}

function showNearestLine(direction) {
  const times = sides.flatMap(({timeline}) => {
    let index = direction > 0 ? timeline.linesUntil(now) : timeline.linesUntil(now - 1) - 1;
    while (timeline.lines[index] && !isWanted(timeline.lines[index])) index += direction;
    return timeline.lines[index]?.time ?? [];
  });
  if (times.length) show(direction > 0 ? Math.min(...times) : Math.max(...times));
}

/** Selects the actor most worth seeing at `time`: one that differs, else one that acts. */
function showWithActor(time) {
  const picture = (side, row) => JSON.stringify([...side.timeline.cells(row, time)].sort());
  const written = sides.flatMap(side => side.timeline.rowsWrittenAt(time)).filter(row => row.startsWith('actor '));
  const row = written.find(each => picture(sides[0], each) !== picture(sides.at(-1), each)) ?? written[0];
  if (row) byId('actor').value = row;
  show(time);
}

/** How busy each moment is, where the recordings differ, and the marks. */
function drawActivity() {
  const canvas = byId('activity');
  const width = canvas.width = Math.max(1, Math.round(canvas.clientWidth * devicePixelRatio));
  const height = canvas.height = Math.round(canvas.clientHeight * devicePixelRatio);
  const pen = canvas.getContext('2d');
  const bar = 3 * devicePixelRatio;
  const xOf = time => Math.floor((time - data.first) / Math.max(data.last - data.first, 1) * (width - bar) / bar) * bar;
  const fill = (colour, x, barWidth, share) => {
    pen.fillStyle = getComputedStyle(canvas).getPropertyValue(colour);
    pen.fillRect(x, height * (1 - share), barWidth, height * share);
  };
  const {lines} = sides[0].timeline;
  const counts = new Map();
  for (const {time} of lines) {
    const x = xOf(time);
    counts.set(x, (counts.get(x) ?? 0) + 1);
  }
  const most = Math.max(...counts.values());
  for (const [first, last] of data.differing) fill('--bad-fill', xOf(first), xOf(last) - xOf(first) + bar, 1);
  for (const [x, count] of counts) fill('--accent', x, bar - 1, 0.1 + 0.7 * count / most);
  for (const {time, kind} of lines) if (kind === 'mark') fill('--ink', xOf(time), bar, 1);
  for (const [first] of data.differing) fill('--bad', xOf(first), bar, 1);
}

function listActors() {
  for (const row of actorRows) {
    const {timeline} = sides.find(side => side.timeline.rows.has(row));
    byId('actor').add(new Option(timeline.text(timeline.columns(row).get('')[1]), row));
  }
  byId('actor-controls').hidden = actorRows.length === 0;
}

function connectControls(firstDifference) {
  Object.assign(byId('scrubber'), {min: data.first, max: data.last, oninput: event => show(+event.target.value)});
  byId('frame').onchange = event => show(event.target.value === '' ? 0 : +event.target.value + 1);
  byId('previous').onclick = () => show(now - 1);
  byId('next').onclick = () => show(now + 1);
  byId('previous-line').onclick = () => showNearestLine(-1);
  byId('next-line').onclick = () => showNearestLine(1);
  byId('first-difference').onclick = () => showWithActor(firstDifference);
  byId('first-difference').hidden = firstDifference === undefined;
  byId('actor').onchange = byId('only-actor').onchange = () => show();
  byId('search').oninput = showFields;
  onresize = drawActivity;
  onkeydown = event => {
    const direction = {ArrowLeft: -1, ArrowRight: 1}[event.key];
    if (!direction || event.altKey || event.target.matches?.('#frame, #search, #actor')) return;
    event.preventDefault();
    if (event.shiftKey) showNearestLine(direction); else show(now + direction);
  };
}

function start() {
  const firstDifference = data.differing[0]?.[0];
  document.title = `${sides.map(side => side.name).join(' and ')} – Lockstow report`;
  let verdict = `${(data.last - data.first).toLocaleString('en')} frames`;
  if (sides.length === 2) verdict += '; the hashes agree wherever both recordings hold the frame';
  if (firstDifference !== undefined) verdict = `The recordings first differ at ${timeName(firstDifference)}`;
  byId('verdict').replaceChildren(element('span', firstDifference === undefined ? 'quiet' : 'bad', verdict));
  listActors();
  connectControls(firstDifference);
  drawActivity();

  const followAddress = () => {
    const asked = new URLSearchParams(location.hash.slice(1));
    const frame = parseInt(asked.get('frame'), 10);
    showWithActor(frame >= 0 ? frame + 1 : firstDifference ?? data.last);
    const actor = [...byId('actor').options].find(option => option.text === asked.get('actor'));
    if (!actor) return;
    actor.selected = true;
    show();
  };
  onhashchange = followAddress;
  followAddress();
}

start();
