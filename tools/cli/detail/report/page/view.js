// What is being looked at, and the address that says so. All changes go through `go`.

const NO_FILTERS = {search: '', by: '', stack: '', item: '', kind: '', refusal: ''};
const TABS = ['actor', 'state', 'stack'];
const FIRST_TAB = actors.size === 0 ? 'state' : 'actor';

/** The page shows the state after frame `time - 1`. `actor` is an id, and `find` narrows the state's fields. */
let view;
/** What was wrong with the link that was opened. */
let linkProblems = [];

function addressOf({time, actor, tab, find, plots, ...filters}) {
  const address = new URLSearchParams({frame: time === 0 ? 'start' : time - 1});
  if (actor) address.set('actor', actorName(actor));
  if (actor && actorNamed(actorName(actor), time).id !== actor) address.set('id', actor);
  if (tab !== FIRST_TAB) address.set('tab', tab);
  for (const [name, value] of Object.entries({...filters, find})) if (value) address.set(name, value);
  for (const plot of plots) address.append('plot', plot);
  return `#${address}`;
}

function timeAskedFor(frame, complain) {
  const usual = isOnPage(firstDifference) ? firstDifference : data.last;
  if (frame === null) return usual;
  const time = frame === 'start' ? 0 : /^\d+$/.test(frame) ? +frame + 1 : undefined;
  if (isOnPage(time)) return time;
  complain(time === undefined ? `“${frame}” is not a frame.` :
      `It asks for ${timeName(time)}, and this page runs from ${timeName(data.first)} to ${timeName(data.last)}.`);
  return time === undefined ? usual : Math.max(data.first, Math.min(data.last, time));
}

/** Gives the view that an address asks for. Each part that cannot be followed is left out, and told to `complain`. */
function viewOf(hash, complain) {
  const asked = new URLSearchParams(hash.slice(1));
  const time = timeAskedFor(asked.get('frame'), complain);
  const result = {time, ...NO_FILTERS, find: '', ...mostTelling(time)};
  if (asked.has('actor') || asked.has('tab')) result.tab = FIRST_TAB;
  if (asked.has('frame')) result.plots = [];

  const isValid = {
    actor: name => actorsByName.has(name),
    by: name => actorsByName.has(name),
    id: id => actors.get(+id)?.name === asked.get('actor'),
    stack: id => /^@?[1-9]\d{0,9}$/.test(id),
    kind: kind => kindChoices.has(kind),
    refusal: reason => reason === 'any' || refusalCounts.has(reason),
    tab: tab => TABS.includes(tab) && (tab === 'state' || actors.size !== 0),
    plot: id => fieldWithId(id) !== undefined,
  };
  for (const [name, value] of asked) {
    if (![...Object.keys(NO_FILTERS), ...Object.keys(isValid), 'frame', 'find'].includes(name)) complain(`“${name}” means nothing here.`);
    else if (Object.hasOwn(isValid, name) && !isValid[name](value)) complain(`This page has no ${{by: 'actor', id: 'such actor with the id'}[name] ?? name} “${value}”.`);
    else if (name === 'actor') result.actor = actorNamed(value, time).id;
    else if (name === 'plot') result.plots = [...result.plots, value];
    else if (name !== 'frame' && name !== 'id') result[name] = value;
  }
  if (asked.has('id') && isValid.id(asked.get('id'))) result.actor = +asked.get('id');
  if (isFiltered(result) && searchFor(result).entries.length === 0) complain('Nothing in the log matches its search.');
  return result;
}

/** Browsers ignore a page that changes its address too often, as a held key would. */
const ADDRESS_PAUSE_MS = 80;
let addressTimer;
let addressIsBehind = false;
let lastGesture;

function writeAddress() {
  if (addressIsBehind) history.replaceState(null, '', addressOf(view));
  addressIsBehind = false;
}

/** Changes the view. A run of changes with the same `gesture`, such as stepping or typing, is one step for Back. */
function go(changes, gesture) {
  const next = {...view, ...changes};
  next.time = Math.max(data.first, Math.min(data.last, next.time));
  if (gesture && gesture === lastGesture) {
    addressIsBehind = true;
    addressTimer ??= setTimeout(() => {
      addressTimer = undefined;
      writeAddress();
    }, ADDRESS_PAUSE_MS);
  } else if (addressOf(next) !== addressOf(view) || linkProblems.length) {
    writeAddress();
    history.pushState(null, '', addressOf(next));
    lastGesture = gesture;
  }
  view = next;
  linkProblems = [];
  drawPage();
}

function followAddress() {
  lastGesture = undefined;
  linkProblems = [];
  view = viewOf(location.hash, problem => linkProblems.push(problem));
  // A bad link stays in the address bar, to be read.
  addressIsBehind = linkProblems.length === 0;
  writeAddress();
  drawPage();
}
