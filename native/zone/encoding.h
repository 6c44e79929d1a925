/* This header has moved. */
#pragma once

#include "rdata/encoding.h"
