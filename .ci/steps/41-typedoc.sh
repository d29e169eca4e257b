npm run docs
