//===- Check.h - An assertion that no build type removes --------*- C++ -*-===//

#ifndef GPUIDX_TEST_PLAN_CHECK_H
#define GPUIDX_TEST_PLAN_CHECK_H

#include <stdio.h>
#include <stdlib.h>

#define EXPECT(Condition)                                                      \
  ((Condition) ? (void)0                                                       \
               : (fprintf(stderr, "%s:%d: expected %s\n", __FILE__, __LINE__,  \
                          #Condition),                                         \
                  abort()))

#endif
