// What happened in a past game of "I want fish!", in words.

const isOpen = ({ board, event }) => board.mouths[event.seal] === "open";

function ofRoll({ event, board, name }) {
  // Any other roll is told with the move that it leads to.
  const isWasted = event.face === "fish" && !Object.values(board.mouths).includes("open");
  return isWasted ? `${name} rolls the fish, but every mouth is shut.` : null;
}

const WORDS = {
  rolled: ofRoll,
  slid: (step) =>
    isOpen(step)
      ? `${step.name} opens the ${step.event.seal} seal's mouth.`
      : `${step.name} shuts the ${step.event.seal} seal's mouth.`,
  shifted: (step) =>
    isOpen(step)
      ? `The ${step.event.seal} seal's mouth opens.`
      : `The ${step.event.seal} seal's mouth shuts.`,
  fed: ({ event, name }) => `${name} feeds the ${event.seal} seal.`,
  settled: ({ event }) => event.ate && `The ${event.seal} seal gets a fish by mistake.`,
  arranged: () => "The mouths are put right.",
  recounted: () => "The count is put right.",
  checked: ({ event }) => event.all_gone && "All the fish are gone.",
  counted: ({ event, board }) => `The ${event.seal} seal ate ${board.counts[event.seal]} fish.`,
  revealed: ({ event, name }) => `${name} has the ${event.seal} seal.`,
};

export const retell = (step) => WORDS[step.event.event]?.(step);
