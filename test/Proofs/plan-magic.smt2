; RUN: %prove %s
; The magic numbers of plans (Plan/Plan.h). For 0 <= x < 2^31, 1 <= d <= 2^31,
; s = ceil(log2 d) and m = ceil(2^(31+s) / d):   x / d = mulhi(2x, m) >> s.

; At full width. The variables range over the reals, which Z3 decides and which
; include the integers. S stands for 2^s, and x = q d + r.
(declare-const x Real) (declare-const d Real) (declare-const q Real)
(declare-const r Real) (declare-const m Real) (declare-const S Real)
(define-fun P () Real (* 2147483648 S))
(define-fun is-magic () Bool
  (and (<= 1 d S 2147483648) (<= P (* m d) (+ P d (- 1)))))

; floor(x m / 2^(31+s)) = q. The twin allows 32-bit dividends.
(define-fun quotient ((wrong Bool)) Bool
  (=> (and is-magic (<= 0 x (ite wrong 4294967295 2147483647))
           (= x (+ (* q d) r)) (<= 0 r (- d 1)))
      (and (<= (* q P) (* x m)) (< (* x m) (* (+ q 1) P)))))

; s is the least, so 2^s <= 2d - 1. The twin takes one more.
(define-fun multiplier-fits-32-bits ((wrong Bool)) Bool
  (=> (and is-magic (<= S (- (* (ite wrong 4 2) d) 1))) (< m 4294967296)))

; A product of divisors is clamped to 2^31: both quotients are then 0.
(define-fun clamped-divisor ((wrong Bool)) Bool
  (=> (and (<= 0 x 2147483647) (>= d (ite wrong 2147483647 2147483648)))
      (< x d)))

; The machine's sequence, wrap-around included, for every 8-bit input.
(declare-const bx (_ BitVec 8)) (declare-const bd (_ BitVec 8))
(declare-const bs (_ BitVec 8))
(define-fun wide ((v (_ BitVec 8))) (_ BitVec 16) ((_ zero_extend 8) v))

; The twin rounds the multiplier down.
(define-fun sequence-at-8-bits ((wrong Bool)) Bool
  (let ((power (bvshl #x0001 (wide bs))))
  (let ((multiplier ((_ extract 7 0)
          (bvudiv (bvadd (bvshl power #x0007)
                         (ite wrong #x0000 (bvsub (wide bd) #x0001)))
                  (wide bd)))))
    (=> (and (bvult bx #x80) (bvule bs #x07)
             (bvule (wide bd) power) (bvugt (wide bd) (bvlshr power #x0001)))
        (= (bvlshr ((_ extract 15 8) (bvmul (wide (bvadd bx bx)) (wide multiplier))) bs)
           (bvudiv bx bd))))))
