// What the tests precompile.
#pragma once

#include <gtest/gtest.h>

#include "common.hpp"
