// Every element is made here. Strings become text nodes, so nothing from a recording is ever read as markup.

const byId = id => document.getElementById(id);
const present = children => children.flat(Infinity).filter(Boolean);

function element(tag, classes, ...children) {
  const node = document.createElement(tag);
  node.className = present([classes]).join(' ');
  for (const child of present(children)) node.append(child);
  return node;
}

/** `key` says which button it is, so that it keeps the focus when its panel is drawn again. */
function button(classes, key, action, ...children) {
  const node = element('button', classes, children);
  node.dataset.key = key;
  node.onclick = action;
  return node;
}

function titled(node, title) {
  node.title = title;
  return node;
}

/** Replaces a panel's content. The focus stays on the same control if that is still there, and else in the panel. */
function refill(panel, ...children) {
  const focused = panel.contains(document.activeElement) && document.activeElement !== panel && document.activeElement;
  const {scrollTop} = panel;
  panel.replaceChildren(element('div', '', children));
  panel.scrollTop = scrollTop;
  if (!focused) return;
  const same = [...panel.querySelectorAll('[data-key]')].find(node => node.dataset.key === focused.dataset.key);
  (same ?? panel).focus({preventScroll: true});
}

const MOST_SHOWN = 200;

/** Draws the first entries of a long list, and a button for more. `wrap` makes that button fit among them. */
function firstOf(entries, draw, wrap = node => node, from = 0) {
  const end = from + Math.max(MOST_SHOWN, from * 4);
  const nodes = entries.slice(from, end).map(draw);
  if (end >= entries.length) return nodes;
  const more = wrap(button('more', 'more', () => {
    const holder = more.closest('[tabindex]');
    more.replaceWith(...present(firstOf(entries, draw, wrap, end)));
    holder.focus({preventScroll: true});
  }, `Show more (${(entries.length - end).toLocaleString('en')} left)`));
  return [nodes, more];
}

const frameLink = (time, key, text = timeName(time)) => button('link', `frame ${key}`, () => go({time}), text);

/** Shows a stack's history, and all that the log says of it. */
const followStack = id => go({...NO_FILTERS, stack: `${id}`, tab: 'stack'});
const stackLink = (id, key) => button('link', `stack ${id} ${key}`, () => followStack(id), `@${id}`);

/** Text from a recording. Stacks become links, and a very long word, such as a save in hex, is folded. */
function prose(text, key) {
  return text.split(/((?<!\S)\S{65,}|@[1-9]\d*\b)/).map((part, index) => {
    if (index % 2 === 0) return part;
    if (part.length <= 64) return actors.size === 0 ? part : stackLink(part.slice(1), `${key} ${index}`);
    const folded = button('link', `fold ${key} ${index}`, () => {
      folded.textContent = folded.textContent === part ? short : part;
    });
    const short = folded.textContent = `${part.slice(0, 24)}… (${part.length} letters)`;
    return folded;
  });
}
