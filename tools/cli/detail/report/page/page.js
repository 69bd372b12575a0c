// The headline, the controls and the keys.

function drawPage() {
  const setValue = (id, value) => {
    if (byId(id).value !== `${value}`) byId(id).value = value;
  };
  setValue('scrubber', view.time);
  setValue('frame', view.time === 0 ? '' : view.time - 1);
  for (const name of [...Object.keys(NO_FILTERS), 'find', 'actor']) setValue(name, view[name]);
  byId('scrubber').setAttribute('aria-valuetext', timeName(view.time));
  byId('clock').textContent = clockAt(view.time);
  byId('copy').textContent = 'Copy link';
  byId('problems').hidden = linkProblems.length === 0;
  byId('problems').textContent = `This is not quite what the link asked for. ${linkProblems.join(' ')}`;
  drawTimeline();
  drawMainPanel();
  drawPlots();
  drawFieldsPanel();
  drawLog();
}

function writeHeadline() {
  const [first, last] = data.recorded;
  document.title = `${sides.map(side => side.name).join(' and ')} – Lockstow report`;
  let verdict = counted(last - first, 'frame');
  if (sides.length === 2) verdict += '; the hashes agree wherever both recordings hold the frame';
  if (firstDifference !== undefined) verdict = `The recordings first differ at ${timeName(firstDifference)}`;
  if (firstDifference === first) verdict = 'The recordings differ from the start';
  byId('verdict').append(element('span', firstDifference === undefined ? 'quiet' : 'bad', verdict));
  if (data.first === first && data.last === last) return;
  const missed = firstDifference === undefined || isOnPage(firstDifference) ? '' : ', which leave that out';
  byId('part').textContent = `This page shows frames ${data.first} to ${data.last - 1}${missed}.`;
}

function fillMenus() {
  const add = (id, text, value = text) => byId(id).append(new Option(text, value));
  for (const name of [...actorsByName.keys()].sort(inNaturalOrder)) {
    const all = actorsByName.get(name);
    add('by', name);
    for (const {id, born} of all) add('actor', all.length === 1 ? name : `${name}, from ${timeName(born)}`, id);
  }
  for (const name of [...new Set(sides.flatMap(side => [...side.items.keys()]))].sort(inNaturalOrder)) add('items', name);
  for (const [value, {words}] of kindChoices) add('kind', words, value);
  for (const [reason, count] of refusalCounts) add('refusal', `${reason} (${count.toLocaleString('en')})`, reason);
  document.body.classList.toggle('no-items', actors.size === 0);
  document.body.classList.toggle('one-side', sides.length === 1);
}

async function copyLink() {
  writeAddress();
  try {
    await navigator.clipboard.writeText(location.href.split('#')[0] + addressOf(view));
    byId('copy').textContent = 'Copied';
  } catch {
    byId('copy').textContent = 'Copy the address bar';
  }
}

const step = frames => go({time: view.time + frames}, 'step');
const showFirstDifference = () => go({time: firstDifference, ...mostTelling(firstDifference)});

function connectControls() {
  Object.assign(byId('scrubber'), {min: data.first, max: data.last, oninput: event => go({time: +event.target.value}, 'step')});
  byId('frame').onchange = ({target}) => go({time: target.value === '' ? 0 : Math.round(target.value) + 1});
  byId('previous').onclick = () => step(-1);
  byId('next').onclick = () => step(1);
  byId('previous-match').onclick = () => goToMatch(-1);
  byId('next-match').onclick = () => goToMatch(1);
  byId('first-difference').onclick = showFirstDifference;
  byId('first-difference').hidden = !isOnPage(firstDifference);
  byId('copy').onclick = copyLink;
  byId('actor').onchange = ({target}) => go({actor: +target.value}, 'actor');
  byId('to-search').onclick = () => byId('search').focus();
  byId('help').onclick = () => byId('legend').showModal();
  byId('clear').onclick = () => {
    byId('search').focus();
    go(NO_FILTERS);
  };
  for (const tab of TABS) byId(`tab-${tab}`).onclick = () => go({tab});
  for (const name of [...Object.keys(NO_FILTERS), 'find']) byId(name).oninput = ({target}) => go({[name]: target.value}, name);
  byId('stack').oninput = ({target}) => {
    const stack = target.value.replace(/\D/g, '').replace(/^0+/, '').slice(0, 10);
    go({stack, tab: stack ? 'stack' : view.tab}, 'stack');
  };
}

function onKey(event) {
  if (event.altKey || event.ctrlKey || event.metaKey || byId('legend').open) return;
  if (event.target.matches('#filters input') && event.key === 'Enter') return goToMatch(event.shiftKey ? -1 : 1);
  if (event.target.matches('input:not(#scrubber), select')) return;
  const move = direction => (event.shiftKey ? goToMatch(direction) : step(direction));
  const action = {
    ArrowLeft: () => move(-1),
    ArrowRight: () => move(1),
    '/': () => byId('search').focus(),
    '?': () => byId('legend').showModal(),
  }[event.key];
  if (!action) return;
  event.preventDefault();
  action();
}

writeHeadline();
fillMenus();
connectControls();
onkeydown = onKey;
onpopstate = followAddress;
onresize = matchMedia('(prefers-color-scheme: dark)').onchange = () => {
  drawTimeline();
  drawPlots();
};
document.body.classList.add('ready');
followAddress();
