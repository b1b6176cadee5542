// The footprint of a `package`: what its proof script and its right side take from the heaps around it.
//
// The script starts with the left side alone. What it lacks, it borrows from copies of the heaps around it, the nearest
// first. Which loans it needs may depend on the values of the left side, but a wand has one footprint for all of them
// (Dardinier, Parthasarathy, Weeks, Müller and Summers, CAV 2022). So at the end the real heaps lose, at each
// location, an upper bound of the loans over all those values. No loan was more than its lender had, so the bound
// can be cut off there, and nothing needs to be proved again.
#pragma once

#include "viper/heap/permissions.hpp"

namespace cairn::viper {

class Footprints {
 public:
  Footprints(Reasoner& reasoner, Permissions& permissions)
      : reasoner_(reasoner),
        theory_(reasoner.theory),
        terms_(reasoner.terms),
        amounts_(reasoner),
        permissions_(permissions) {}

  /// The heap becomes a lender, and is then the script's empty one. `left` are the variables for the left side's
  /// values.
  void begin_package(Heap& heap, TermList left);
  /// Puts back the heap without the footprint. The path must be what it was at the beginning.
  void end_package();

  /// Whether it is the heap of the script that is running.
  bool may_borrow(const Heap* heap) const { return !packages_.empty() && heap == packages_.back().heap; }
  /// The heap if it may borrow, and otherwise none.
  std::vector<Heap*> borrowers_of(Heap& heap) const {
    return may_borrow(&heap) ? std::vector{&heap} : std::vector<Heap*>();
  }
  /// Gives the borrowers what the first of them lacks for the claim, as far as the lenders have it.
  void borrow(const Claim& claim, const std::vector<Heap*>& borrowers);

  /// The outermost comes first.
  std::vector<Heap>& lenders() { return lenders_; }
  /// Runs a branch of a script, whose loans count only under its condition.
  void lend_under(Term condition, const std::function<void()>& work);

 private:
  struct Loan {
    size_t lender;
    Claim claim;
    Term whole;  ///< the size of the claim that it helped to meet
    Term known;  ///< what the script had learned, if the locations depend on the left side
  };
  struct Package {
    Heap* heap;
    TermList left;
    smt::Path::Point start;
    std::vector<Heap> lenders;  ///< as they were at the beginning
    std::vector<Loan> loans;
  };

  bool suffices(const Heap& heap, const Claim& claim);
  /// Unless it is `exact`, chunks that are not known to be at the location do not count.
  Term amount_for(const Heap& heap, const Claim& claim, bool exact);
  /// With a condition that can be about the claim's variables.
  Claim restricted(Claim claim, Term condition);
  std::optional<Claim> shortfall(const Heap& heap, const Claim& claim, bool exact);
  /// Moves the claim, or what the heap has of it, to the borrowers. Without a size, that is all that the heap has.
  /// Tells whether it was the whole claim.
  bool move_up_to(Heap& heap, const Claim& claim, bool exact, const std::vector<Heap*>& borrowers);
  void record(size_t lender, Claim claim, Term whole);

  /// Loans that do not depend on the left side, and cover these for each of its values.
  std::vector<Loan> widened(const Package& package);
  Claim widened_region(const Loan& loan, const TermList& left);

  Reasoner& reasoner_;
  Theory& theory_;
  smt::Terms& terms_;
  Amounts amounts_;
  Permissions& permissions_;
  std::vector<Heap> lenders_;
  std::vector<Package> packages_;
};

}  // namespace cairn::viper
