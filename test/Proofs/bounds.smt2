; RUN: %prove %s
; The rules by which lib/Analysis bounds an index. Rules about sums, products
; and quotients range over the reals, which Z3 decides and which include the
; integers. Rules in which wrapping matters range over integers or bit-vectors.

;--- Wrapping (IndexAnalysis.h) -----------------------------------------------

(define-fun W () Int 4294967296)
(define-fun signed ((n Int)) Int (- (mod (+ n 2147483648) W) 2147483648))
(define-fun fits ((n Int)) Bool (<= (- 2147483648) n 2147483647))
(declare-const n Int)

; Bounds hold some integer that is congruent to the value. If that fits the
; type, it is the value. The twin's type is one too long.
(define-fun fitting-bounds-are-exact ((wrong Bool)) Bool
  (=> (or (fits n) (and wrong (= n 2147483648))) (= (signed n) n)))

; A branch on `subject < limit` bounds subject + shift (IndexFacts.cpp). The twin
; does not know that the subject has not wrapped.
(declare-const shift Int) (declare-const limit Int)
(define-fun fact-about-shifted-value ((wrong Bool)) Bool
  (=> (and (or wrong (fits (- n shift))) (< (signed (- n shift)) limit))
      (<= n (+ limit (- 1) shift))))

;--- Sums, products and quotients (IndexBounds.cpp, OperationBounds.cpp) ------

(declare-const x Real) (declare-const xlo Real) (declare-const xhi Real)
(declare-const y Real) (declare-const ylo Real) (declare-const yhi Real)
(declare-const q Real) (declare-const p Real) (declare-const c Real)
(define-fun bounded () Bool (and (<= xlo x xhi) (<= ylo y yhi)))
(define-fun least ((a Real) (b Real)) Real (ite (< a b) a b))
(define-fun most ((a Real) (b Real)) Real (ite (< a b) b a))
(define-fun is-quotient ((result Real) (dividend Real) (divisor Real)) Bool
  (<= 0 (- dividend (* result divisor)) (- divisor 1)))

; The twin takes the coefficient for positive.
(define-fun scaled-term ((wrong Bool)) Bool
  (=> bounded
      (and (<= (least (* c xlo) (* c xhi)) (* c x) (most (* c xlo) (* c xhi)))
           (=> (or wrong (>= c 0)) (<= (* c xlo) (* c x) (* c xhi)))
           (=> (<= c 0) (<= (* c xhi) (* c x) (* c xlo))))))

(define-fun product ((wrong Bool)) Bool
  (=> (and bounded (>= xlo 0) (or wrong (>= ylo 0)))
      (<= (* xlo ylo) (* x y) (* xhi yhi))))

; For integers, q < p + 1 is q <= p. The twin divides by the largest divisor.
(define-fun quotient ((wrong Bool)) Bool
  (=> (and bounded (>= x 0) (>= y 1) (is-quotient q x y)
           (is-quotient p xhi (ite wrong yhi (most ylo 1))))
      (< (- 1) q (+ p 1))))

(define-fun remainder ((wrong Bool)) Bool
  (=> (and bounded (>= q 0) (is-quotient q x y))
      (<= 0 (- x (* q y)) (least xhi (- yhi (ite wrong 2 1))))))

; An arithmetic right shift floors, so it keeps the order of any dividends. The
; twin's dividends are in the other order.
(define-fun right-shift ((wrong Bool)) Bool
  (=> (and bounded (>= c 1) (is-quotient q x c) (is-quotient p (ite wrong xlo xhi) c))
      (< q (+ p 1))))

(define-fun minimum-maximum-and-magnitude ((wrong Bool)) Bool
  (=> bounded
      (and (<= (least xlo ylo) (least x y) (least xhi yhi))
           (<= (most xlo ylo) (most x y) (most xhi yhi))
           (<= (most x (- x)) (ite wrong xhi (most xhi (- xlo)))))))

(declare-const a (_ BitVec 64)) (declare-const b (_ BitVec 64))
(define-fun u31 ((v (_ BitVec 64))) Bool (bvult v #x0000000080000000))

; The twin leaves out that the operands of OR and XOR are not negative.
(define-fun bitwise ((wrong Bool)) Bool
  (and (bvule (bvand a b) a) (bvule (bvlshr a b) a)
       (=> (and (u31 a) (u31 b)) (and (u31 (bvor a b)) (u31 (bvxor a b))))
       (=> (or wrong (and (bvsge a (_ bv0 64)) (bvsge b (_ bv0 64))))
           (and (bvule (bvor a b) (bvadd a b)) (bvule (bvxor a b) (bvadd a b))))))

;--- Loop counters (InductionBounds.cpp): one step of each induction ----------

(declare-const i Int) (declare-const start Int) (declare-const top Int)
(declare-const lead Int) (declare-const rest Int)
(define-fun counter-step ((lead-fits Bool) (rises Bool)) Bool
  (=> (and (= top (let ((last (+ limit (- 1) rest))) (ite (< start last) last start)))
           lead-fits rises (<= start i top) (< (signed (+ i lead)) limit))
      (<= start (+ i lead rest) top)))
(define-fun tested-value-fits () Bool (and (fits (+ start lead)) (fits (+ top lead))))

; The back edge tests i + lead < limit, and the step is lead + rest. The twin is
; the counter that overflows on its last increment although its limit fits.
(define-fun tested-counter ((wrong Bool)) Bool
  (counter-step (ite wrong (and (fits start) (fits top)) tested-value-fits)
                (>= (+ lead rest) 0)))

; The step must be non-negative as that sum, not only modulo 2^32.
(define-fun tested-counter-rises ((wrong Bool)) Bool
  (counter-step tested-value-fits
                (>= (ite wrong (signed (+ lead rest)) (+ lead rest)) 0)))

; for (i = start; i != limit; ++i), where n is congruent to limit - start. The
; twin steps by two.
(define-fun counter-until-equal ((wrong Bool)) Bool
  (=> (and (>= n 0) (= (mod (- limit start n) W) 0)
           (<= start i (+ start n)) (distinct (mod (- i limit) W) 0))
      (<= (+ i (ite wrong 2 1)) (+ start n))))

; A counter that has gone at most xhi in steps of at least ylo has made at most
; floor(xhi / ylo) of them. The twin's steps may be shorter.
(define-fun trip-count ((wrong Bool)) Bool
  (=> (and (>= ylo 1) (>= y (ite wrong 1 ylo)) (>= q 0) (<= (* q y) xhi)
           (is-quotient p xhi ylo))
      (< q (+ p 1))))

;--- Facts (IndexFacts.cpp) ---------------------------------------------------

; What is not zero is above zero. The twin reads it as signed.
(declare-const word (_ BitVec 32))
(define-fun not-zero ((wrong Bool)) Bool
  (= (distinct word #x00000000) (ite wrong (bvsgt word #x00000000) (bvugt word #x00000000))))

;--- Strengthening a guard for the device (Guard.cpp) -------------------------

; What is linear in a value holds between two at which it holds.
(define-fun both-ends ((wrong Bool)) Bool
  (=> (and bounded (>= (+ (* c xlo) p) 0) (or wrong (>= (+ (* c xhi) p) 0)))
      (>= (+ (* c x) p) 0)))

; floor(x / y) * y may be replaced by x where it has a negative coefficient.
(define-fun quotient-times-divisor ((wrong Bool)) Bool
  (=> (and (>= y 1) (is-quotient q x y) (or wrong (<= c 0)) (>= (+ (* c x) p) 0))
      (>= (+ (* c y q) p) 0)))
