; RUN: %prove %s
; An author's multipliers (Multipliers.cpp), and ours for 63 bits (WideDivisions.cpp).
; Each meets the condition of multiplier-rounded-up in constant-division.smt2:
; the excess m d - P is not negative, and x times it is below P.

(declare-const x Real) (declare-const excess Real) (declare-const twoToS Real)
(declare-const d Real) (declare-const m Real)

; P = 2^(32 + s), and the host allows an excess of 2^(s + 1). The twin allows x = 2^31.
(define-fun excess-at-32-bits ((wrong Bool)) Bool
  (=> (and (>= twoToS 1) (<= 0 x (ite wrong 2147483648 2147483647)) (<= 0 excess (* 2 twoToS)))
      (< (* x excess) (* 4294967296 twoToS))))

; The host's 64-bit test is that one: a negative excess looks large. The twin allows
; P = 2^64.
(declare-const product (_ BitVec 64)) (declare-const s (_ BitVec 64))
(define-fun tested-at-32-bits ((wrong Bool)) Bool
  (let ((power (bvshl #x0000000100000000 s)))
    (=> (and (bvule s (ite wrong (_ bv32 64) (_ bv31 64)))
             (bvule (bvsub product power) (bvshl (_ bv2 64) s)))
        (bvuge ((_ zero_extend 1) product) (bvshl (_ bv4294967296 65) ((_ zero_extend 1) s))))))

; The sum of the high product and x fits 32 bits. The twin allows any x.
(declare-const bx (_ BitVec 32)) (declare-const high (_ BitVec 32))
(define-fun sum-fits ((wrong Bool)) Bool
  (=> (and (bvule high bx) (or wrong (bvult bx #x80000000))) (bvuge (bvadd high bx) bx)))

; A 64-bit m is first tested by its top: m = 2^32 top - lost, with lost in [1, 2^32].
; If top d - 2^(32 + s) is in [0, 2^31), the excess fits 64 bits with a sign, so it is
; the wrapped product m d. The twin allows 2^32.
(declare-const top Real) (declare-const lost Real)
(define-fun excess-at-64-bits ((wrong Bool)) Bool
  (let ((rough (- (* top d) (* 4294967296 twoToS)))
        (exact (- (* m d) (* 18446744073709551616 twoToS))))
    (=> (and (= m (- (* 4294967296 top) lost)) (<= 1 lost 4294967296) (<= 1 d 2147483647)
             (<= 0 rough (ite wrong 4294967296 2147483647)))
        (< (- 9223372036854775808) exact 9223372036854775808))))
(define-fun small-enough-at-64-bits ((wrong Bool)) Bool
  (=> (and (>= twoToS 1) (<= 0 x 2147483647) (<= 0 excess (ite wrong 17179869184 8589934592)))
      (< (* x excess) (* 18446744073709551616 twoToS))))

; Ours: m = ceil(P / d) with P = 2^(63 + s) and d <= 2^s. The twin allows a larger d.
(define-fun wide-multiplier ((wrong Bool)) Bool
  (let ((power (* 9223372036854775808 twoToS)))
    (=> (and (<= 1 d (ite wrong (* 2 twoToS) twoToS)) (<= 0 x 9223372036854775807)
             (<= 0 (- (* m d) power) (- d 1)))
        (< (* x (- (* m d) power)) power))))
; It fits 64 bits, since 2^s <= 2 d - 1 and d <= 2^63. The twin allows 2^s = 2 d.
(define-fun wide-multiplier-fits ((wrong Bool)) Bool
  (=> (and (<= 1 d 9223372036854775808) (<= twoToS (ite wrong (* 2 d) (- (* 2 d) 1)))
           (<= (- (* m d) (* 9223372036854775808 twoToS)) (- d 1)))
      (< m 18446744073709551616)))
