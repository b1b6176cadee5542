// Reads a backbone as a derivation: a clause for each cell, and a call for each subtree.
//
// The parameters of a subtree are its root, the addresses outside that it refers to, and those inside that are
// referred to from outside. An address counts once for each field that refers to it, so that two parameters which
// happen to be equal stay two. They are found bottom-up from the preorder intervals, in time linear in the samples.
#pragma once

#include "infer/backbone.hpp"
#include "infer/grammar.hpp"

namespace cairn::infer {

struct Transcription {
  Grammar grammar;  ///< It derives every sample.
  /// Or else the roles that give some subtree too many parameters.
  Vars unbounded;
};

Transcription transcribe(const Corpus& corpus, const Backbone& backbone, Budget& budget);

}  // namespace cairn::infer
