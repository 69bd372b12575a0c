// The log: the steps that match the filters, around the chosen frame.

const STEPS_AT_ONCE = 40;

/** The part of a search's entries that is drawn. */
let logWindow = {search: undefined, first: 0, end: 0, time: undefined};

const textOfStep = ({timeline}, step) => timeline.linesOf(step).map(line => line.text).join('\n');

/** The texts of the steps and lines that the other side has in the same frame; nothing if it lacks that frame. */
function otherSidesTexts({side, time}, known) {
  const other = otherSide(side);
  if (!other?.holds(time) || time === other.first) return undefined;
  const key = `${other.letter} ${time}`;
  if (!known.has(key)) {
    const texts = new Set();
    for (let step = other.timeline.stepsUntil(time - 1), end = other.timeline.stepsUntil(time); step < end; step++) {
      const text = textOfStep(other, step);
      for (const each of [text, ...text.split('\n')]) texts.add(each);
    }
    known.set(key, texts);
  }
  return known.get(key);
}

/** A step that both sides have is drawn once. */
function drawStep(entry, search, known) {
  const {side, step, time} = entry;
  const others = otherSidesTexts(entry, known);
  const shared = others?.has(textOfStep(side, step));
  if (shared && side !== sides[0]) return undefined;
  const key = `${side.letter} ${step}`;
  const lines = side.timeline.linesOf(step);
  const {passes} = search.bySide[sides.indexOf(side)];
  const actor = lines.find(line => actors.has(line.actor) && passes(line.line))?.actor ?? view.actor;
  const drawLine = ({line, kind, text}) => element('div',
      ['line', kind, isFiltered(view) && passes(line) && 'match', others && !others.has(text) && 'differs'], prose(text, `${key} ${line}`));
  return element('div', ['step', time === view.time && 'now', time > view.time && 'later'],
      element('div', 'when', titled(button('link', `step ${key}`, () => go({time, actor}), `${time - 1}`), `Go to ${timeName(time)}, at ${clockAt(time)}`),
          !shared && side.letter && element('b', 'only', `${side.letter} only`)),
      element('div', '', firstOf(lines, drawLine)));
}

function countOfMatches(search) {
  const counts = search.bySide.map(({steps}) => counted(steps.length, ...isFiltered(view) ? ['match', 'matches'] : ['step']));
  return sides.length === 1 ? counts[0] : `${counts[0]} in A, ${search.bySide[1].steps.length.toLocaleString('en')} in B`;
}

function drawLog() {
  const search = searchFor(view);
  const {entries} = search;
  const here = search.until(view.time - 1);
  const moved = logWindow.search !== search || logWindow.time !== view.time;
  const nearEdge = (here < logWindow.first + 5 && logWindow.first > 0) || (here > logWindow.end - 15 && logWindow.end < entries.length);
  if (logWindow.search !== search || (moved && nearEdge)) {
    logWindow = {search, first: Math.max(0, here - STEPS_AT_ONCE), end: Math.min(entries.length, here + STEPS_AT_ONCE)};
  }
  logWindow.time = view.time;

  const log = byId('log');
  const widen = (key, count, changes) => count > 0 && button('more', key, () => {
    const below = log.scrollHeight - log.scrollTop;
    Object.assign(logWindow, changes);
    drawLog();
    if (key === 'earlier') log.scrollTop = log.scrollHeight - below;
  }, `Show ${key} (${count.toLocaleString('en')} more)`);
  const {first, end} = logWindow;
  const known = new Map();
  byId('count').textContent = countOfMatches(search);
  byId('clear').disabled = !isFiltered(view);
  refill(log, widen('earlier', first, {first: Math.max(0, first - MOST_SHOWN)}),
      entries.slice(first, end).map(entry => drawStep(entry, search, known)),
      widen('later', entries.length - end, {end: Math.min(entries.length, end + MOST_SHOWN)}),
      entries.length === 0 && element('p', 'quiet', isFiltered(view) ? 'Nothing in these frames matches.' : 'Nothing was logged.'));
  if (moved) scrollLogToNow(log);
}

function scrollLogToNow(log) {
  const current = log.querySelector('.now') ?? log.querySelector('.later');
  if (!current) return log.scrollTo(0, log.scrollHeight);
  const top = current.offsetTop - log.scrollTop;
  const room = Math.max(current.offsetHeight, log.clientHeight / 3);
  if (top < 0 || top + room > log.clientHeight) log.scrollTo(0, current.offsetTop - log.clientHeight / 4);
}

/** Goes to the next or the previous frame that has a match, and to its actor if a search is on. */
function goToMatch(direction) {
  const search = searchFor(view);
  const entry = search.entries[direction > 0 ? search.until(view.time) : search.until(view.time - 1) - 1];
  if (!entry) return;
  const {passes} = search.bySide[sides.indexOf(entry.side)];
  const line = isFiltered(view) && entry.side.timeline.linesOf(entry.step).find(each => actors.has(each.actor) && passes(each.line));
  go({time: entry.time, actor: line ? line.actor : view.actor}, 'matches');
}
