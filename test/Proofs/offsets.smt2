; RUN: %prove %s
; Offsets without remainders. With q_k = i / (d_0 ... d_k):
;
;   sum of coordinate_k * s_k  =  i * s_0 + sum of q_k * (s_(k+1) - d_k * s_k)
;
; A quotient is given by its defining property, and the variables range over the
; reals, which Z3 decides and which include the integers.

(declare-const x Real) (declare-const a Real) (declare-const b Real)
(declare-const q Real) (declare-const p Real) (declare-const v Real)
(define-fun is-quotient ((result Real) (dividend Real) (divisor Real)) Bool
  (<= 0 (- dividend (* result divisor)) (- divisor 1)))
(define-fun positive () Bool (and (>= a 1) (>= b 1)))

; (x / a) / b = x / (a b). The twin rounds the inner quotient up.
(define-fun nested-quotients ((wrong Bool)) Bool
  (=> (and positive (is-quotient q (ite wrong (+ x a (- 1)) x) a) (is-quotient p q b))
      (is-quotient p x (* a b))))

; (x mod ab) / a = x / a - b (x / ab). The twin swaps a and b.
(define-fun quotient-of-remainder ((wrong Bool)) Bool
  (=> (and positive (is-quotient q x a) (is-quotient p x (* a b)))
      (is-quotient (- q (* (ite wrong a b) p)) (- x (* p a b)) a)))

; (x a + v) / a = x for 0 <= v < a: an index that is joined and split again.
(define-fun joined-then-split ((wrong Bool)) Bool
  (=> (and positive (<= 0 v (ite wrong a (- a 1)))) (is-quotient x (+ (* x a) v) a)))

; One more axis: it splits the last quotient q into p and q - p a, and adds one
; term. By induction this gives every rank.
(declare-const stride Real) (declare-const next Real)
(define-fun one-more-axis ((wrong Bool)) Bool
  (= (+ (* (- q (* p a)) stride) (* p next))
     (+ (* q stride) (* p (- next (* (ite wrong b a) stride))))))

; The machine's operations, on 5 bits. Strides and sums may wrap.
(define-sort Word () (_ BitVec 5))
(declare-const i Word) (declare-const d0 Word) (declare-const d1 Word)
(define-fun wide ((w Word)) (_ BitVec 10) ((_ zero_extend 5) w))
(define-fun exact-product () (_ BitVec 10) (bvmul (wide d0) (wide d1)))
(define-fun clamped () Word
  (ite (bvugt exact-product (_ bv16 10)) (_ bv16 5) (bvmul d0 d1)))
(define-fun in-domain () Bool
  (and (bvult i (_ bv16 5)) (bvugt d0 (_ bv0 5)) (bvugt d1 (_ bv0 5))))

; Each twin lets the product of the divisors wrap.
(define-fun nested-quotients-at-5-bits ((wrong Bool)) Bool
  (=> in-domain
      (= (bvudiv (bvudiv i d0) d1) (bvudiv i (ite wrong (bvmul d0 d1) clamped)))))

(define-fun coordinates-at-5-bits ((wrong Bool)) Bool
  (let ((q0 (bvudiv i d0)) (q1 (bvudiv i (ite wrong (bvmul d0 d1) clamped))))
    (=> in-domain
        (and (= (bvurem i d0) (bvsub i (bvmul q0 d0)))
             (= (bvurem q0 d1) (bvsub q0 (bvmul q1 d1)))
             (= (bvudiv (bvurem i clamped) d0) (bvsub q0 (bvmul q1 d1)))))))
