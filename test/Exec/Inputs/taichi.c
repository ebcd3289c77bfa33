/* What the layer knows Taichi's library by. */
#ifndef COMMIT
#define COMMIT "b4b956fdaa67fd3e198527fd607053ecb9bf4aa2"
#endif
const char Commit[] = COMMIT;
