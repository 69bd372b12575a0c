// Where one stack went, worked out from the events of the steps that mention it.

const MOST_STACKS_FOLLOWED = 12;

/** The events of a step, each as its `kind` and its named values. */
function eventsOf(timeline, step) {
  return timeline.linesOf(step).filter(line => line.kind === 'event').map(({text, actor}) => {
    const [kind, ...values] = text.split(' ');
    return {...Object.fromEntries(values.map(value => value.replace('=@', '=').split('='))), kind, actorId: actor};
  });
}

/** How many an event adds to its stack, wherever that lies. A whole move takes away as many as it adds. */
function gainOf({kind, count, amount}) {
  if (kind === 'count_changed') return count - amount;
  if (['stack_added', 'dropped', 'laid'].includes(kind)) return +count;
  return ['stack_removed', 'picked_up', 'despawned'].includes(kind) ? -count : 0;
}

function placeOf(side, {kind, actorId, container, x, y, holder}, key) {
  if (kind === 'dropped' || kind === 'laid') return 'the ground';
  const slot = wordsOf(side.containers.get(container)?.slots)[x] ?? x;
  const address = x === undefined ? 'belt' : `${container}[${slot}${y === undefined ? '' : `,${y}`}]`;
  return [element('b', '', actorName(actorId)), `’s ${address}`, holder && [' in ', stackLink(holder, `holder ${key}`)]];
}

/**
 * What a step did to a stack, in words; nothing if it neither moved nor changed in number. `next` is the stack to follow
 * if this one is never heard of again.
 */
function describeStep(side, step, id) {
  const events = eventsOf(side.timeline, step);
  const of = (stack, ...kinds) => events.findLast(event => event.stack === stack && kinds.includes(event.kind));
  const gain = stack => events.reduce((sum, event) => sum + (event.stack === stack ? gainOf(event) : 0), 0);
  const arrival = stack => of(stack, 'stack_added', 'stack_moved', 'dropped', 'laid');
  const event = events.find(each => each.stack === id && (gainOf(each) !== 0 || each.kind === 'stack_moved'));
  if (!event) return undefined;

  const change = gain(id);
  const alike = events.filter(each => each.stack && each.item === event.item);
  const partners = [...new Set(alike.filter(each => gain(each.stack) * change < 0).map(each => each.stack))];
  const partnerList = partners.map((partner, index) => {
    const where = arrival(partner) ?? of(partner, 'count_changed', 'stack_removed');
    return [index !== 0 && ' and ', stackLink(partner, step), where && [' (', placeOf(side, where, `${step} ${index}`), ')']];
  });
  const place = arrival(id) && placeOf(side, arrival(id), step);
  const removal = of(id, 'stack_removed', 'despawned');
  const told = (words, next) => ({words, next, item: event.item, actor: (arrival(id) ?? event).actorId});
  const befell = kind => events.some(each => each.kind === kind && each.actorId === event.actorId);

  if (befell('loaded') && change !== 0) return told(place ? [`${change} came from a save, to `, place] : ['replaced when a save was loaded']);
  // Where one step both makes and destroys the item, as a transaction may, nothing says which went where.
  if (partners.length && alike.reduce((sum, each) => sum + gainOf(each), 0) !== 0) {
    return told([`${Math.abs(change)} ${change > 0 ? 'more' : 'fewer'}`, place && [', at ', place], '; the same step changed ', partnerList]);
  }
  if (place && change === 0) return told(['moved to ', place]);
  if (place && change === +arrival(id).count) {
    const lifted = holderThatWas(events, arrival(id), 'picked_up');
    if (lifted) return told(['picked up inside ', stackLink(lifted, step), ', at ', place]);
    return told([partners.length ? [`${change} split from `, partnerList, ' to '] : `${change} appeared ${arrival(id).kind === 'stack_added' ? 'in' : 'on'} `, place]);
  }
  if (removal && !place) {
    const dropped = holderThatWas(events, removal, 'dropped');
    if (dropped) return told(['dropped inside ', stackLink(dropped, step)], dropped);
    return partners.length ? told([`${-change} merged into `, partnerList], partners[0]) : told([`the last ${-change} used up or destroyed`]);
  }
  const moved = place && [', and the stack moved to ', place];
  if (change > 0) return told([`${change} added`, partners.length !== 0 && [' from ', partnerList], moved]);
  if (partners.length === 0) return told([`${-change} used up or destroyed`, moved]);
  return told([`${-change} went to `, partnerList, moved], of(id, 'picked_up') && !place ? partners[0] : undefined);
}

/** The holder around `event`'s stack, at any depth, that has an event of this kind. */
function holderThatWas(events, event, kind) {
  for (let depth = 0, inner = event; inner?.holder && depth <= events.length; depth++) {
    const {holder} = inner;
    if (events.some(each => each.stack === holder && each.kind === kind)) return holder;
    inner = events.find(each => each.stack === holder && each.kind === event.kind);
  }
  return undefined;
}

/** The stack's steps, and then those of each stack that it ended up in. */
function journeyOf(side, firstId) {
  const journey = [];
  for (let id = firstId, after = -1, followed = 0; id && followed < MOST_STACKS_FOLLOWED; followed++) {
    const stages = matchesOn(side, {...NO_FILTERS, stack: id}).steps.filter(step => step > after)
        .map(step => ({step, id, ...describeStep(side, step, id)})).filter(stage => stage.words);
    for (const stage of stages) journey.push(stage);
    ({next: id, step: after} = stages.at(-1) ?? {});
  }
  return journey;
}

const journeysOf = rememberingLast(id => sides.map(side => journeyOf(side, id)));

function stackHistory(side) {
  const id = view.stack.trim().replace(/^@/, '');
  if (!id) return element('p', 'quiet', 'Choose a stack in a drawing or in the log, to see where it went.');
  const journey = journeysOf(id)[sides.indexOf(side)];
  if (journey.length === 0) return element('p', 'quiet', `Stack @${id} does not move or change in number in these frames.`);
  const current = journey.findLast(({step}) => side.timeline.stepTime(step) <= view.time);
  const drawStage = (stage, index) => {
    const time = side.timeline.stepTime(stage.step);
    const key = `${side.letter} ${stage.step} ${stage.id}`;
    const show = () => go({time, actor: actors.has(stage.actor) ? stage.actor : view.actor});
    return [
      stage.id !== (journey[index - 1] ?? stage).id && element('h3', '', `From here on it is part of @${stage.id}`),
      element('div', ['step', stage === current && 'now'], button('link when', `stage ${key}`, show, `${time - 1}`),
          element('div', '', element('div', 'stage', stage.words),
              element('div', 'line quiet', prose(side.timeline.linesOf(stage.step)[0].text, key)))),
    ];
  };
  return element('div', 'journey', element('p', 'about', element('b', '', `@${id} ${journey[0].item}`)), firstOf(journey, drawStage));
}
