/* This header has moved. */
#pragma once

#include "rdata/name.h"
