# apt: chromium fonts-dejavu-core
npm run bench -- vision
