; A problem whose certificate was written when the format was new. Every later release must accept it.
(declare-sort L 0)
(declare-datatype Node ((node (next L) (key Int))))
(declare-heap (L Node))
(define-fun-rec len ((p L) (q L) (k Int)) Bool
  (or (and (= p q) (= k 0) (_ emp L Node))
      (exists ((r L) (d Int)) (sep (pto p (node r d)) (len r q (- k 1))))))
(declare-const x L) (declare-const y L) (declare-const z L)
(declare-const a Int) (declare-const n Int) (declare-const taken Bool)
(assert (= taken (> a 0)))
(assert (ite taken
             (exists ((w L)) (sep (pto x (node w a)) (len w y (- n 1))))
             (sep (len x z n) (or (and (= z y) (_ emp L Node)) (len z y 0)))))
(assert (not (len x y n)))
(check-sat)
