# Recall on real goals, with no model.
node ../shared/recall/run.mjs
