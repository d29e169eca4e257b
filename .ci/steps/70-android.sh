# apt: python3
# The Android executor on real screen dumps, its bridge to AndroidWorld, and the round trips of a step.
ANDROID_DUMPS=../shared/data/android npm run test:android
npm run bench -- android
