// What happened in a past game of Piranha Panic, in words.

function ofRoll({ event, name }) {
  if (event.face === "fish") return `${name} rolls the little fish.`;
  // A number is told with the move or the attack that it leads to.
  return event.face === "piranha" ? `${name} rolls a piranha!` : null;
}

function ofMove({ event, name, board: { face } }) {
  if (event.to === "safe" || event.home) return `${name} gets a fish home!`;
  if (event.event === "amended") return `${name} changes the move.`;
  if (event.event === "swam") return `${name} rolls a ${face}. The camera did not see the move.`;
  if (event.unseen_die) return `${name} swims.`;
  return `${name} rolls a ${face}, and swims.`;
}

function ofAttack({ event: { seen, eaten } }) {
  if (!seen) return "The piranhas attack. The camera did not see it.";
  if (eaten.length === 0) return "The piranhas attack, and miss!";
  if (eaten.length === 1) return "The piranhas catch a fish!";
  return `The piranhas catch ${eaten.length} fish!`;
}

const WORDS = {
  rolled: ofRoll,
  moved: ofMove,
  amended: ofMove,
  swam: ofMove,
  attacked: ofAttack,
  blocked: ({ name }) => `${name} has no room to swim.`,
  caught: () => "The players say that a fish was caught.",
  claimed: ({ event, name }) => event.player && `${name} has got a fish home!`,
  placed: () => "The position is put right.",
  spotted: () => "The camera sees the fish again.",
};

export const retell = (step) => WORDS[step.event.event]?.(step);
