//===- Main.c - A command whose code is in libgpuidx_compile --------------===//

/// The build names one of the functions of Commands.c.
int COMMAND(int Argc, char **Argv);

int main(int Argc, char **Argv) { return COMMAND(Argc, Argv); }
