; Can a list run into a cycle? Yes, unless the cycle starts at nil.
(set-logic QF_SHLS)
(declare-sort Ref 0)
(declare-datatypes ((Node 0)) (((node (next Ref)))))
(declare-heap (Ref Node))

(define-fun-rec ls ((x Ref) (y Ref)) Bool
  (or (and (= x y) (_ emp Ref Node))
      (exists ((n Ref)) (and (distinct x y) (sep (pto x (node n)) (ls n y))))))

(declare-const x Ref)
(declare-const y Ref)
(declare-const z Ref)
(assert (and (distinct x y z) (sep (ls x y) (ls y z) (ls z y))))
(check-sat)
(get-model)
(assert (= y (as nil Ref)))
(check-sat)
