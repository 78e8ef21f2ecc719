about: Going fast pays double, but may warm the engine, and a warm engine driven fast breaks.
states: [cool, warm]
terminal: [overheated]
start: cool
transitions:
  - cool, slow, 1, cool
  - cool, fast, 2, cool, 1/2
  - cool, fast, 2, warm, 1/2
  - warm, slow, 1, cool, 1/2
  - warm, slow, 1, warm, 1/2
  - warm, fast, -10, overheated
