# The real sentence model: installs transformers.js and downloads all-MiniLM-L6-v2.
npm run test:embeddings
