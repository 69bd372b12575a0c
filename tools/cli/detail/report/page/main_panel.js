// The main panel: each recording's name, hash and warnings, over the actor, the state or a stack's history.

function noticesOf(side) {
  const notice = (...parts) => element('p', 'notice', parts);
  if (!side.holds(view.time)) return [notice('This recording does not hold this frame.'), side.remark && notice(side.remark)];
  const {unknown, unfaithful} = side.row('summary', 0, 0, view.time);
  const keyframe = side.keyframes.find(time => time > view.time && time <= side.last);
  return [
    side.remark && notice(side.remark),
    unknown && notice(`${unknown}, and the recording has no change track, so its fields are not known here. `,
        keyframe && frameLink(keyframe, side.letter, `Go to the next keyframe, at ${timeName(keyframe)}`)),
    unfaithful && notice('The actor is drawn as this build plays the commands, which is not the recorded state.'),
  ];
}

function sideColumn(side) {
  const differs = hashesDiffer(view.time);
  const holds = side.holds(view.time);
  return element('div', 'side',
      element('div', 'bar', element('h2', '', side.title), element('span', 'quiet', side.game, !side.complete && ', incomplete'),
          holds && titled(element('code', ['hash', differs ? 'bad' : 'quiet'], side.timeline.hashAt(view.time)), 'The hash of the state')),
      noticesOf(side),
      view.tab === 'stack' && stackHistory(side),
      view.tab === 'actor' && holds && new ActorDrawing(side, differs && otherSide(side), view.actor, view.time).draw());
}

function drawMainPanel() {
  for (const tab of TABS) byId(`tab-${tab}`).setAttribute('aria-pressed', tab === view.tab);
  byId('actor-choice').hidden = view.tab !== 'actor';
  byId('find').hidden = view.tab !== 'state';
  refill(byId('main'), element('div', 'sides', sides.map(sideColumn)), view.tab === 'state' && stateView());
}
