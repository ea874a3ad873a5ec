// The levels to choose from. The first opens the page.

/** @type {{title: string, lesson: string, text: string, rules?: string}[]} */
export const EXAMPLES = [
  {
    title: "The classic",
    lesson: "Rooms hurt or heal, moves go right or down, and health must never fall below 1.",
    text: "[[-2, -3, 3],\n [-5, -10, 1],\n [10, 30, -5]]\n",
  },
  {
    title: "Greedy fails",
    lesson:
      "Always taking the better next room goes right, into the ambush, and needs 19. Going down hurts first and needs 4.",
    text: "[[0, 2, -30],\n [-3, -20, -30],\n [1, 1, 0]]\n",
  },
  {
    title: "The best total fails",
    lesson: "Along the top the total is +40, but the −10 comes before the +50, so it needs 11. The poorer way needs 3.",
    text: "[[0, -10, 50],\n [-1, -20, 0],\n [-1, 0, 0]]\n",
  },
  {
    title: "A healing loop",
    lesson:
      "With four directions a room that heals can be entered again and again. Set a cap of 15 in the rules, and see what happens.",
    text: "[[0, 3, 0, -20, 0]]\n",
    rules: 'moves = "4"\n',
  },
  {
    title: "A key, a door and a potion",
    lesson: "The key lies behind a monster. The potion is a detour that pays.",
    text: "#########\n#S..#.g.#\n#.#.#.#k#\n#!#...###\n###.#D.E#\n###...###\n#########\n",
    rules: [
      "step-cost = 1",
      '[[tile]]\nchar = "g"\nvalue = -8\nonce = true',
      '[[tile]]\nchar = "!"\nvalue = 12\nonce = true',
      '[[tile]]\nchar = "k"\nkey = "iron"',
      '[[tile]]\nchar = "D"\ndoor = "iron"\n',
    ].join("\n\n"),
  },
];
