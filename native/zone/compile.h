/* This header has moved. */
#pragma once

#include "reader/compile.h"
