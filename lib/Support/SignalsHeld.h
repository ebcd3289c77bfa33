//===- SignalsHeld.h - Steps that no signal may separate --------*- C++ -*-===//

#ifndef GPUIDX_LIB_SUPPORT_SIGNALSHELD_H
#define GPUIDX_LIB_SUPPORT_SIGNALSHELD_H

#include <csignal>

namespace gpuidx {

/// While it lives, this thread's signals wait.
class SignalsHeld {
public:
  SignalsHeld() {
    sigset_t All;
    sigfillset(&All);
    pthread_sigmask(SIG_BLOCK, &All, &Before);
  }
  SignalsHeld(const SignalsHeld &) = delete;
  SignalsHeld &operator=(const SignalsHeld &) = delete;
  ~SignalsHeld() { pthread_sigmask(SIG_SETMASK, &Before, nullptr); }

private:
  sigset_t Before;
};

} // namespace gpuidx

#endif
