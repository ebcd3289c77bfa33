// Launches from a static constructor and a static destructor. They are in a
// file of their own because clang registers a file's kernels after its
// constructors.
void launchLocal(unsigned Blocks);

static struct Bracket {
  Bracket() { launchLocal(1); }
  ~Bracket() { launchLocal(4); }
} AroundMain;
