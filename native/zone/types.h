/* This header has moved. */
#pragma once

#include "rdata/types.h"
