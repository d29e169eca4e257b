# apt: firefox-esr
npm run test:firefox
